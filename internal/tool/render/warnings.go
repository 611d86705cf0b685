package render

import (
	"fmt"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
)

// warnings tells of each way in which the documents differ from what Pulumi would deploy.
func warnings(result *monitor.Result, documents []Document) []string {
	var foreign, read, lists, patches, autonamed, redacted, providers []string
	usedProviders := map[*monitor.Resource]bool{}
	listed := map[*monitor.Resource]bool{}
	for _, d := range documents {
		usedProviders[d.Object.Resource.Provider] = true
		listed[d.Object.Resource] = d.Object.Listed
		if d.Object.Patch {
			patches = append(patches, d.Object.String())
		}
		if d.Object.Autonamed {
			autonamed = append(autonamed, d.Object.String())
		}
		if d.Secrets == SecretsRedacted {
			redacted = append(redacted, d.Object.String())
		}
	}
	if usedProviders[nil] {
		providers = append(providers, "the default one")
	}
	for _, r := range result.Resources {
		switch {
		case usedProviders[r]:
			providers = append(providers, fmt.Sprintf("%q", r.Name))
		case r.Read:
			read = append(read, r.String())
		case listed[r]:
			lists = append(lists, r.String())
		case r.Custom && !r.IsKubernetes() && !r.IsProvider():
			foreign = append(foreign, r.String())
		}
	}
	if len(providers) == 1 {
		providers = nil
	}

	var messages []string
	add := func(message string, subjects []string) {
		if len(subjects) > 0 {
			messages = append(messages, message+": "+strings.Join(subjects, ", "))
		}
	}
	add("left out, as they are not Kubernetes objects, along with whatever an ApplyT on their outputs creates", foreign)
	add("not read, so whatever an ApplyT on their outputs creates is missing", read)
	add("lists are printed item by item, but `pulumi up` refuses them", lists)
	add("patches are printed as comments, since kubectl would take them for whole objects", patches)
	add("named after their resources, where Pulumi would add a random suffix", autonamed)
	add("objects of several providers, perhaps for different clusters, are printed together", providers)
	add("secrets are redacted, so do not apply these without --show-secrets", redacted)
	return messages
}
