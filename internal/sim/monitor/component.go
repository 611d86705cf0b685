package monitor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// construct does the plugin's work for a remote component: it registers the
// children and sets the outputs. provider is the reference that children get.
func (m *Monitor) construct(ctx context.Context, component *Resource, provider string) error {
	outputs, supplied := m.opts.Supplied.Outputs[Key{component.Type, component.Name}]
	if !supplied {
		objects, err := m.contents(ctx, component)
		if err != nil {
			return err
		}
		references, err := m.registerChildren(ctx, component, provider, objects)
		if err != nil {
			return err
		}
		outputs = nest(references, "resources")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	component.outputs = outputs
	return nil
}

// contents returns the objects of a remote component, each namespaced one with a namespace.
func (m *Monitor) contents(ctx context.Context, component *Resource) ([]Object, error) {
	inputs := component.Inputs
	for _, key := range []string{"file", "files", "yaml", "objs", "directory", "namespace", "resourcePrefix", "skipAwait"} {
		if strings.HasPrefix(component.Type, "kubernetes:") && Contains[Unknown](inputs[key]) {
			return nil, m.unsupplied("%s: %s needs a value that only a cluster or cloud can give", component, key)
		}
	}

	var objects []Object
	var yaml string
	var err error
	switch component.Type {
	case "kubernetes:yaml/v2:ConfigFile":
		objects, err = m.readSources(ctx, sources{files: []string{text(inputs, "file")}})
	case "kubernetes:yaml/v2:ConfigGroup":
		group := sources{glob: true, yaml: inputs["yaml"]}
		group.objects, _ = Items(inputs["objs"])
		files, _ := Items(inputs["files"])
		for _, file := range files {
			group.files = append(group.files, text(file))
		}
		objects, err = m.readSources(ctx, group)
	case "kubernetes:helm.sh/v4:Chart":
		if yaml, err = m.chart(component.Name); err == nil {
			objects, err = m.readYAML(ctx, yaml)
		}
	case "kubernetes:kustomize/v2:Directory":
		if yaml, err = m.kustomization(text(inputs, "directory")); err == nil {
			objects, err = m.readYAML(ctx, yaml)
		}
	default:
		err = m.unsupplied("only its plugin can expand this component")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", component, err)
	}

	m.learnScopes(objects)
	providerNamespace := m.providerNamespace(component.Provider)
	namespace := cmp.Or(text(inputs, "namespace"), text(providerNamespace))
	for i, o := range objects {
		if o.Name == "" {
			return nil, fmt.Errorf("%s: a %s has no metadata.name", component, o.Kind)
		}
		if o.Namespace != "" || !m.isNamespaced(o) {
			continue
		}
		if namespace == "" && Contains[Unknown](providerNamespace) {
			return nil, m.unsupplied("%s: %s needs its provider's namespace, which only a cluster or cloud can give", component, o)
		}
		objects[i] = o.withMetadata("namespace", kinds.Namespace(namespace))
	}
	return objects, nil
}

// registerChildren registers each object after those it needs, and returns references to them in that order.
func (m *Monitor) registerChildren(ctx context.Context, component *Resource, provider string, objects []Object) ([]any, error) {
	prefix := component.Name
	if component.Inputs["resourcePrefix"] != nil {
		prefix = text(component.Inputs, "resourcePrefix")
	}
	if prefix != "" {
		prefix += ":"
	}
	needs, err := needsOf(objects)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", component, err)
	}

	references := []any{}
	children := make([]*Resource, len(objects))
	started := make([]bool, len(objects))
	var registerChild func(i int) error
	registerChild = func(i int) error {
		o := objects[i]
		if children[i] != nil {
			return nil
		}
		if started[i] {
			return fmt.Errorf("%s: %s depends on itself through %s", component, o, dependsOnAnnotation)
		}
		started[i] = true

		req := &pulumirpc.RegisterResourceRequest{
			Type: o.Token(), Name: prefix + o.Path(), Parent: component.URN, Custom: true, Provider: provider,
		}
		for _, need := range needs[i] {
			if err := registerChild(need); err != nil {
				return err
			}
			req.Dependencies = append(req.Dependencies, children[need].URN)
		}
		if Reveal(component.Inputs["skipAwait"]) == true {
			o.Fields = mergeFields(o.Fields, nest("true", "metadata", "annotations", "pulumi.com/skipAwait"))
		}
		var err error
		if req.Object, err = encode(o.withSecretData().Fields); err != nil {
			return fmt.Errorf("%s: %s: %w", component, o, err)
		}
		if children[i], err = m.register(ctx, req); err != nil {
			return err
		}
		references = append(references, Reference{URN: children[i].URN, ID: children[i].id})
		return nil
	}
	for i := range objects {
		if err := registerChild(i); err != nil {
			return nil, err
		}
	}
	return references, nil
}
