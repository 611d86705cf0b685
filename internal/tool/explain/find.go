package explain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// maxQuery is far more than any path needs. It keeps the search for similar names quick.
const maxQuery = 1000

// shortNames holds the short names that the API server gives to built-in kinds.
var shortNames = map[string]string{
	"CertificateSigningRequest": "csr", "ConfigMap": "cm", "CronJob": "cj", "CustomResourceDefinition": "crd crds", "DaemonSet": "ds",
	"Deployment": "deploy", "Endpoints": "ep", "Event": "ev", "HorizontalPodAutoscaler": "hpa", "IPAddress": "ip", "Ingress": "ing",
	"LimitRange": "limits", "Namespace": "ns", "NetworkPolicy": "netpol", "Node": "no", "PersistentVolume": "pv",
	"PersistentVolumeClaim": "pvc", "Pod": "po", "PodDisruptionBudget": "pdb", "PodSecurityPolicy": "psp", "PriorityClass": "pc",
	"ReplicaSet": "rs", "ReplicationController": "rc", "ResourceQuota": "quota", "Service": "svc", "ServiceAccount": "sa",
	"StatefulSet": "sts", "StorageClass": "sc", "VolumeAttributesClass": "vac",
}

// subscript matches the [0] of a path that was copied from an error message.
var subscript = regexp.MustCompile(`\[[^]]*]`)

// Find returns the topic of a query. That starts with a kind as kubectl names it or with a Go type, and
// goes on with fields: "deploy.spec.strategy" or "appsv1.DeploymentSpecArgs.Strategy". Case does not matter.
// An apiVersion that is not empty chooses among the versions of a kind.
func (c *Catalog) Find(query, apiVersion string) (Topic, error) {
	if len(query) > maxQuery {
		return Topic{}, fmt.Errorf("the name has %d characters, and the limit is %d", len(query), maxQuery)
	}
	words := strings.FieldsFunc(subscript.ReplaceAllString(strings.TrimLeft(query, "&* "), ""), func(r rune) bool { return r == '.' })
	if len(words) == 0 {
		return Topic{}, errors.New("name a kind or a Go type, such as deployment.spec or appsv1.DeploymentSpecArgs")
	}
	candidates, words, err := c.findRoots(words)
	if err != nil {
		return Topic{}, err
	}
	topic, err := choose(candidates, apiVersion)
	for i := 0; i < len(words) && err == nil; i++ {
		topic, err = topic.child(words[i])
	}
	return topic, err
}

// findRoots returns the roots that the first words name, and the remaining words.
func (c *Catalog) findRoots(words []string) (roots []Topic, rest []string, _ error) {
	alias := strings.TrimSuffix(strings.ToLower(words[0]), "patch")
	if inPackage := filter(c.roots, func(t Topic) bool { return t.Root.Package.Alias == alias }); inPackage != nil {
		if len(words) == 1 {
			return nil, nil, fmt.Errorf("%s is a package. Name one of its types, such as %s", words[0], inPackage[0].Root)
		}
		if roots = withGoName(inPackage, words[1]); roots == nil {
			return nil, nil, fmt.Errorf("package %s has no type %q.%s", alias, words[1], didYouMean(similarRoots(inPackage, words[1])))
		}
		return roots, words[2:], nil
	}
	if roots = filter(c.roots, func(t Topic) bool { return containsFold(t.kindNames(), words[0]) }); roots == nil {
		roots = withGoName(c.roots, words[0])
	}
	if roots == nil {
		return nil, nil, c.unknownRoot(words)
	}
	// As in kubectl, the group may follow the kind: certificates.cert-manager.io.spec.
	for end := len(words); end > 1; end-- {
		group := strings.Join(words[1:end], ".")
		if inGroup := filter(roots, func(t Topic) bool { return strings.EqualFold(kinds.Group(t.apiVersion()), group) }); inGroup != nil {
			return inGroup, words[end:], nil
		}
	}
	return roots, words[1:], nil
}

func (c *Catalog) unknownRoot(words []string) error {
	similar := similarRoots(c.roots, words[0])
	if len(words) > 1 && strings.HasSuffix(words[1], "Args") {
		similar = similarRoots(c.roots, words[1]) // The package is imported under a name of the user's own.
	}
	return fmt.Errorf("there is no kind or Go type %q.%s For a custom resource, pass its CRD with --crds. "+
		"To list the kinds, run `lazyk8s explain`", words[0], didYouMean(similar))
}

// kindNames returns what kubectl accepts for a resource.
func (t Topic) kindNames() []string {
	if t.Resource == nil {
		return nil
	}
	name := t.rootName()
	if isCustom(t.Root) {
		return append([]string{name}, t.kind().OtherNames...)
	}
	plural := name + "s"
	if stem, ok := strings.CutSuffix(name, "y"); ok {
		plural = stem + "ies"
	} else if strings.HasSuffix(name, "s") {
		plural = name + "es"
	}
	return append([]string{name, plural}, strings.Fields(shortNames[name])...)
}

// withGoName finds an Args type by its own name, its plain struct's, or that of anything else declared for it.
func withGoName(roots []Topic, name string) []Topic {
	// A real name may have such a part itself, as ConfigMap does, so they come off one at a time.
	for previous := ""; name != previous; previous, name = name, withoutAffix(name) {
		if found := filter(roots, func(t Topic) bool { return containsFold([]string{name, name + "Args"}, t.Root.Name) }); found != nil {
			return found
		}
	}
	return nil
}

// withoutAffix removes one of the parts that the generator adds to a type's name, if there is any.
func withoutAffix(name string) string {
	for _, suffix := range []string{"Args", "Input", "Output", "Ptr", "Array", "Patch"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			return stem
		}
	}
	if stem, ok := strings.CutSuffix(name, "PatchType"); ok {
		return stem + "Type"
	}
	if stem := strings.TrimPrefix(strings.TrimPrefix(name, "New"), "Get"); stem != name {
		return stem
	}
	return strings.TrimSuffix(name, "Map")
}

func choose(candidates []Topic, apiVersion string) (Topic, error) {
	slices.SortStableFunc(candidates, byPreference)
	var versions []string
	for _, t := range candidates {
		versions = append(versions, t.apiVersion())
	}
	i := slices.IndexFunc(candidates, func(t Topic) bool { return t.isIn(apiVersion) })
	if i < 0 {
		return Topic{}, fmt.Errorf("%s does not exist in %q. Its API versions are: %s", candidates[0].rootName(), apiVersion, strings.Join(versions, ", "))
	}
	topic := candidates[i]
	topic.Others = slices.Delete(versions, i, i+1)
	return topic, nil
}

// child returns the field below t that has the given name in a manifest or in Go.
func (t Topic) child(name string) (Topic, error) {
	if t.holder() == nil {
		return t, fmt.Errorf("%s has no named fields, so it has no %q. To see what it takes, run `lazyk8s explain %[1]s`", t.query(), name)
	}
	children := t.children()
	for _, matches := range []func(Topic) bool{
		func(c Topic) bool { return c.field().Key == name },
		func(c Topic) bool { return c.field().Name == name },
		func(c Topic) bool { return containsFold([]string{c.field().Key, c.field().Name}, name) },
	} {
		if i := slices.IndexFunc(children, matches); i >= 0 {
			return children[i], nil
		}
	}
	if similar := t.similarFields(name); similar != nil {
		return t, fmt.Errorf("%s has no field %q.%s", t.query(), name, didYouMean(similar))
	}
	return t, fmt.Errorf("%s has no field %q. To list its fields, run `lazyk8s explain %[1]s`", t.query(), name)
}

func filter(topics []Topic, keep func(Topic) bool) (kept []Topic) {
	for _, t := range topics {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, name) })
}
