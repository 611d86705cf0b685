package provider

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A Refusal is a resource that the provider or the engine rejects, whatever the stack holds.
type Refusal struct {
	Resource *engine.Resource
	// Field is the input at fault, if there is one.
	Field string
	// Message says what is refused and what to do. It quotes no value.
	Message string
}

// Refusals returns what is rejected among a run's resources. A fault of the
// default provider is given once, for the first resource that needs that provider.
func (k *Kubernetes) Refusals(resources []*engine.Resource) (refusals []Refusal) {
	needsDefault := false
	for _, r := range resources {
		refuse := func(field, message string) { refusals = append(refusals, Refusal{r, field, message}) }
		if r.Type == ProviderType {
			k.checkConfig(r, refuse)
		}
		if r.Package() != Package || !r.Custom && !r.Remote {
			continue
		}
		if r.Provider == nil && !needsDefault {
			needsDefault = true
			k.checkDefaultProvider(func(_, message string) { refuse("", message) })
		}
		switch {
		case !IsObject(r) || r.Read:
		case object.IsListKind(typeOf(r.Type)):
			refuse("", "the provider refuses a list as a resource; create each item as a resource, or put the list in a manifest")
		case strings.HasSuffix(r.Type, "Patch"):
			// A resource whose objects cannot be made has failed the run.
			if objects, _ := k.objectsOf(r); len(objects) == 1 && objects[0].Patch {
				k.checkPatch(objects[0], refuse)
			}
		}
	}
	return refusals
}

func (k *Kubernetes) checkPatch(o Object, refuse func(field, message string)) {
	if !k.uses(o.Resource.Provider, serverSideApply) {
		refuse("", "the provider refuses a Patch when enableServerSideApply is false; give it a provider that has server-side apply")
	} else if !isSet(value.At(o.Fields, "metadata", "name")) && !value.IsUnknown(o.Fields["metadata"]) {
		refuse("metadata.name", "the provider refuses a Patch with no name; set it to the name of the object to change")
	}
}

func (k *Kubernetes) checkDefaultProvider(refuse func(field, message string)) {
	const advice = "; create a kubernetes.Provider and pass it to every resource with pulumi.Provider"
	var disabled []string
	_ = json.Unmarshal([]byte(k.run.Config["pulumi:disable-default-providers"]), &disabled) // usually it is not set
	switch {
	case slices.ContainsFunc(disabled, func(name string) bool { name = strings.TrimSpace(name); return name == Package || name == "*" }):
		refuse("", "the setting pulumi:disable-default-providers forbids the default provider"+advice)
	case k.isStrict():
		refuse("", "the setting kubernetes:strictMode forbids the default provider"+advice)
	default:
		k.checkConfig(nil, refuse)
	}
}

// isStrict reads the stack's configuration, which counts for every provider.
func (k *Kubernetes) isStrict() bool { return k.setting(nil, "strictMode") == "true" }

func (k *Kubernetes) checkConfig(provider *engine.Resource, refuse func(field, message string)) {
	for _, key := range clusterSettings {
		switch set := isSet(k.setting(provider, key)); {
		case !set && k.isStrict() && key != "cluster":
			refuse(key, "the setting kubernetes:strictMode refuses a provider with no "+key+"; set one")
		case set && k.rendersYAML(provider) && !k.isAmbientKubeconfig(provider, key):
			refuse(key, "the provider refuses "+key+" together with renderYamlToDirectory; remove one")
		}
	}
}
