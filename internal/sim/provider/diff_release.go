package provider

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// DiffRelease compares a Release of an earlier run with its successor in this one. The provider
// looks at the inputs, the values files and the chart's version, and not at the chart's templates.
func (k *Kubernetes) DiffRelease(before *Kubernetes, old, next *engine.Resource, ignored []resource.PropertyPath) (d Diff) {
	oldInputs, inputs := before.releaseInputs(old), k.releaseInputs(next)
	if inputs["name"] == nil {
		delete(oldInputs, "name") // it keeps the old one
	}
	d.Changes = without(ignored, changes(nil, oldInputs, inputs))
	d.findReplacing([]string{"name", "namespace"})
	return d
}

// Inputs returns the top-level inputs that change.
func (d Diff) Inputs() (inputs []string) {
	for _, c := range d.Changes {
		inputs = append(inputs, c.Path[:1].String())
	}
	return slices.Compact(inputs)
}

// ReplacingInput reports whether a Release or a provider is replaced when a top-level input becomes unknown.
func ReplacingInput(r *engine.Resource, input string) bool {
	return r.Type == ReleaseType && (input == "name" || input == "namespace") ||
		r.Type == ProviderType && slices.Contains(clusterSettings, input) && r.Inputs["clusterIdentifier"] == nil
}

// releaseInputs returns a Release's inputs as the provider compares them, in the clear.
func (k *Kubernetes) releaseInputs(r *engine.Resource) map[string]any {
	inputs, _ := value.Reveal(r.Inputs).(map[string]any)
	installed := k.release(r)
	delete(inputs, "valueYamlFiles")
	inputs["values"] = value.Reveal(k.releaseValues(r))
	if installed.version != "" {
		inputs["version"] = installed.version
	}
	if !isSet(inputs["namespace"]) {
		if inputs["namespace"] = value.Reveal(k.defaultNamespace(r.Provider)); inputs["namespace"] == nil {
			inputs["namespace"] = kinds.DefaultNamespace
		}
	}
	maps.DeleteFunc(inputs, func(_ string, input any) bool { return input == nil || input == false || input == "" })
	return inputs
}

func (k *Kubernetes) releaseValues(r *engine.Resource) any {
	files := k.release(r).files
	if value.Contains[value.Secret](r.Inputs["valueYamlFiles"]) { // that may have been found after they were read
		files, _ = value.Items(value.Secret{Value: files})
	}
	return layered(nil, files, r.Inputs["values"])
}

// ReleaseName returns the name of a Release, and reports whether the program left that to the provider.
func (k *Kubernetes) ReleaseName(r *engine.Resource) (name string, unnamed bool) {
	if r.SecretName || value.Contains[value.Secret](r.Inputs["name"]) {
		return "", false // it would lose its mark in another run
	}
	name = k.release(r).name
	return name, name != "" && !isSet(r.Inputs["name"])
}

// ReusedValues returns the values that Helm keeps when it upgrades a Release. It reports whether the upgrade's objects
// can differ from those of an installation, for which see [Prior.Upgrades].
func (k *Kubernetes) ReusedValues(before *Kubernetes, old, next *engine.Resource) (reused map[string]any, differs bool) {
	if next.Type != ReleaseType {
		return nil, false
	}
	values := k.releaseValues(next)
	fields, isMap := value.Fields(values)
	if !isTrue(next.Inputs, "resetValues") && (isTrue(next.Inputs, "reuseValues") || isMap && len(fields) == 0) {
		reused, _ = value.Fields(before.releaseValues(old))
	}
	addsHooks := isTrue(next.Inputs, "disableWebhooks") && !isTrue(next.Inputs, "disableCRDHooks")
	return reused, addsHooks || len(reused) > 0 && !Same(value.Merge(reused, values), values)
}

// Shared reports whether the object is a Release's hook or CRD, which Helm installs but does not own.
func (o Object) Shared() bool { return o.shared }

// IsHook reports whether the object is a Release's hook.
func (o Object) IsHook() bool { return o.shared && o.hookEvents() != "" }

func (o Object) hookEvents() string {
	return object.Text(o.Fields, "metadata", "annotations", "helm.sh/hook")
}

// Upgrades reports whether an upgrade of the object's Release sends the object to the cluster.
func (k *Kubernetes) Upgrades(o Object) bool {
	// In an upgrade it is this input, and not disableWebhooks, that the provider passes as Helm's --no-hooks.
	return !o.shared || strings.Contains(o.hookEvents(), "-upgrade") && !isTrue(o.Resource.Inputs, "disableCRDHooks")
}
