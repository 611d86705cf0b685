package render

import (
	"slices"
	"strconv"
	"strings"
)

// Warnings tells of each way in which the documents differ from what Pulumi would deploy.
func Warnings(documents []Document) []string {
	var messages []string
	add := func(message string, subject func(Document) (string, bool)) {
		var subjects []string
		seen := map[string]bool{}
		for _, d := range documents {
			if name, ok := subject(d); ok && !seen[name] {
				subjects, seen[name] = append(subjects, name), true
			}
		}
		if subjects != nil {
			messages = append(messages, message+": "+strings.Join(subjects, ", "))
		}
	}
	several := hasSeveralProviders(documents)
	add("the objects belong to several providers, which may be different clusters. To get those of one, pass --provider with its name",
		func(d Document) (string, bool) { return d.Object.Provider, several })
	add("these lists are printed item by item, but `pulumi up` refuses a list as a resource",
		func(d Document) (string, bool) { return d.Object.Resource.String(), d.Object.Listed })
	add("these patches are printed as comments, because kubectl would take them for whole objects",
		func(d Document) (string, bool) { return d.Object.String(), d.Object.Patch })
	add("these objects have no metadata.name, so Pulumi will add a random part to the name shown",
		func(d Document) (string, bool) { return d.Object.String(), d.Object.Autonamed })
	add("these Helm releases have no Name, so Pulumi will add a random part to the name that their objects show",
		func(d Document) (string, bool) {
			r := d.Object.Resource
			return strconv.Quote(r.ShownName()), d.Object.InRelease() && (r.Inputs["name"] == nil || r.Inputs["name"] == "")
		})
	add("the API server will refuse these objects, because "+unknownText+" stands in for values that only a cluster or cloud can give",
		func(d Document) (string, bool) { return d.Object.String(), d.HasUnknowns })
	add("the API server will refuse these objects unless you pass --show-secrets, because "+secretText+" stands in for their secret values",
		func(d Document) (string, bool) { return d.Object.String(), d.Secrets == SecretsRedacted })
	return messages
}

func hasSeveralProviders(documents []Document) bool {
	return slices.ContainsFunc(documents, func(d Document) bool { return d.Object.Provider != documents[0].Object.Provider })
}
