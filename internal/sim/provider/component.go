package provider

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// requireKnown refuses a component if any of the named inputs holds an unknown value.
func requireKnown(component *engine.Resource, keys ...string) error {
	for _, key := range keys {
		if value.Contains[value.Unknown](component.Inputs[key]) {
			return engine.Unknownf("its input %q needs a value that only a cluster or cloud can give", key)
		}
	}
	return nil
}

// registerChildren registers each of a remote component's objects after those it needs, and returns the component's outputs.
func (k *Kubernetes) registerChildren(component *engine.Resource, objects []Object, register engine.Register) (map[string]any, error) {
	if err := requireKnown(component, "namespace", "resourcePrefix", "skipAwait"); err != nil {
		return nil, err
	}
	if err := k.addChildNamespaces(component, objects); err != nil {
		return nil, err
	}
	prefix := component.Name
	if component.Inputs["resourcePrefix"] != nil {
		prefix = value.Text(component.Inputs, "resourcePrefix")
	}
	if prefix != "" {
		prefix += ":"
	}
	fields := make([]map[string]any, len(objects))
	named := map[[2]string]Object{}
	for i, o := range objects {
		// The engine would refuse the second child's URN, in a message that names no template.
		name := [2]string{o.Token(), o.ID.Path()}
		if first, taken := named[name]; taken {
			return nil, fmt.Errorf("%s: %s is already defined at %s; remove or rename one of them", o.Source, o, first.Source)
		}
		fields[i], named[name] = o.Fields, o
	}
	needs, err := object.AnnotatedNeeds(fields)
	if err != nil {
		return nil, err
	}

	references := []any{}
	children := make([]*engine.Resource, len(objects))
	started := make([]bool, len(objects))
	var registerChild func(i int) error
	registerChild = func(i int) (err error) {
		o := objects[i]
		if children[i] != nil {
			return nil
		}
		if started[i] {
			return fmt.Errorf("%s depends on itself through the annotation %s", o, object.DependsOnAnnotation)
		}
		started[i] = true

		if value.Reveal(component.Inputs["skipAwait"]) == true {
			o.Fields = value.MergeFields(o.Fields, value.Nest("true", "metadata", "annotations", "pulumi.com/skipAwait"))
		}
		// The real provider registers children with Pulumi's Go SDK, which leaves out a map's null values.
		o.Fields, _ = value.Rewrite(o.Fields, withoutNulls).(map[string]any)
		child := engine.Child{Type: o.Token(), Name: prefix + o.ID.Path(), Inputs: o.withSecretData().Fields, Source: o.Source}
		for _, need := range needs[i] {
			if err := registerChild(need); err != nil {
				return err
			}
			child.Dependencies = append(child.Dependencies, children[need])
		}
		if children[i], err = register(child); err != nil {
			return err
		}
		references = append(references, value.Reference{URN: children[i].URN, ID: children[i].ID})
		return nil
	}
	for _, i := range registrationOrder(objects, needs) {
		if err := registerChild(i); err != nil {
			return nil, err
		}
	}
	return value.Nest(references, "resources"), nil
}

// addChildNamespaces gives a namespace to each object that lacks one and is known to need one.
func (k *Kubernetes) addChildNamespaces(component *engine.Resource, objects []Object) error {
	k.learnDefinitions(objects)
	providerNamespace := k.defaultNamespace(component.Provider)
	namespace := cmp.Or(value.Text(component.Inputs, "namespace"), value.Text(providerNamespace))
	for i, o := range objects {
		if o.Name == "" {
			return fmt.Errorf("%s: this %s has no metadata.name", o.Source, o.Kind)
		}
		namespaced, known := k.scope(o)
		if o.Namespace != "" || !namespaced || !known {
			continue
		}
		if namespace == "" && value.IsUnknown(providerNamespace) {
			return engine.Unknownf("%s needs its provider's namespace, which only a cluster or cloud can give", o)
		}
		objects[i] = o.withMetadata("namespace", kinds.Namespace(namespace))
	}
	return nil
}

// functionResult answers a function that returns objects for the SDK to register. It notes where
// each came from, since only lazyk8s's SDK reads that from the answer, for its errors.
func (k *Kubernetes) functionResult(objects []Object, namespace string) map[string]any {
	k.learnDefinitions(objects)
	result, sources := make([]any, len(objects)), make([]any, len(objects))
	for i, o := range objects {
		o = k.withFunctionNamespace(o, namespace)
		result[i], sources[i] = o.Fields, o.Source.String()
		k.noteSource(o.Fields, o.Source)
	}
	return map[string]any{"result": result, "sources": sources}
}

func (k *Kubernetes) noteSource(fields map[string]any, source manifest.Position) {
	if items, ok := fields["items"].([]any); ok && object.IsList(fields) {
		for _, item := range items {
			item, _ := item.(map[string]any)
			k.noteSource(item, source)
		}
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	key := object.IDOf(fields).Key()
	if other, seen := k.sources[key]; seen && other != source {
		source = manifest.Position{} // it could be either
	}
	k.sources[key] = source
}

func (k *Kubernetes) withFunctionNamespace(o Object, namespace string) Object {
	if namespace != "" && k.mayBeNamespaced(o) {
		return o.withMetadata("namespace", namespace)
	}
	return o
}

// callsFunction reports whether r is a component that gets its objects from one of the provider's functions.
func callsFunction(r *engine.Resource) bool {
	return r != nil && (r.Type == chartV3Type || r.Type == "kubernetes:kustomize:Directory")
}

// IsWaiting reports whether a finished run's component never called its function, because an argument was unknown.
func IsWaiting(r *engine.Resource) bool {
	return callsFunction(r) && value.IsUnknown(r.Outputs()["resources"])
}

// InChart reports whether Helm made the object.
func (o Object) InChart() bool {
	return o.InRelease() || o.Resource.Parent != nil && strings.HasPrefix(o.Resource.Parent.Type, Package+":helm.sh/")
}

// sourceOf returns the place in a manifest or chart that a resource came from, if there is one.
func (k *Kubernetes) sourceOf(r *engine.Resource) manifest.Position {
	if !callsFunction(r.Parent) {
		return r.Source
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.sources[object.IDOf(r.Inputs).Key()]
}
