// Package children makes the child resources of the manifest, Helm and Kustomize
// components. It reaches API groups only through the registry, so it links none.
package children

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Settings say how objects become resources.
type Settings struct {
	// Component is the children's parent, and Label is how messages name it. Both may be unset.
	Component pulumi.Resource
	Label     string
	// Gate is the component's, or nil.
	Gate *Gate

	Transformations []Transformation
	SkipAwait       bool
	// Prefix goes before each child's resource name.
	Prefix  string
	Options []pulumi.ResourceOption
	// Secrets are those that the objects were made from.
	Secrets conceal.Secrets
}

// A Set holds registered children, in the order of their objects and by the official SDK's key.
type Set struct {
	Children []kubernetes.Child
	ByKey    map[string]pulumi.Resource
}

// A child is an object that has been checked, and is ready to register.
type child struct {
	manifest.ID
	manifest.Object
	options []pulumi.ResourceOption
}

// Register transforms and checks all the objects, and only then registers them.
// It modifies their fields.
func Register(ctx *pulumi.Context, objects []manifest.Object, s Settings) (Set, error) {
	children, err := prepare(objects, s)
	if err != nil {
		return Set{}, err
	}
	set := Set{make([]kubernetes.Child, len(children)), make(map[string]pulumi.Resource, len(children))}
	fields, definitions := make([]map[string]any, len(children)), object.Definitions{}
	for i, c := range children {
		fields[i] = c.Fields
		definitions.Add(c.Fields)
	}
	needs, claim := object.Needs(fields), s.claim(ctx, children)
	parent, err := s.Gate.parentOption(ctx, len(children))
	if err != nil {
		return Set{}, err
	}
	// Namespaces and CRDs go first, so that the others can depend on them.
	for _, prerequisites := range []bool{true, false} {
		for i, c := range children {
			if object.IsPrerequisite(c.GroupKind()) != prerequisites {
				continue
			}
			if parent != nil {
				c.options = slices.Insert(c.options, len(s.Options), parent) // before those that a transformation chose
			}
			c.options = impl.AppendOptions(c.options, claim, c.aliases(s.Prefix, definitions))
			for _, need := range needs[i] {
				c.options = append(c.options, pulumi.DependsOn([]pulumi.Resource{set.Children[need].Resource}))
			}
			name, keyName := c.names(s.Prefix)
			resource, err := c.register(ctx, name, s.Secrets)
			if err != nil {
				return Set{}, fmt.Errorf("%s: %w", c.Position, err)
			}
			set.ByKey[c.APIVersion+"/"+c.Kind+"::"+keyName] = resource
			set.Children[i] = kubernetes.Child{APIVersion: c.APIVersion, Kind: c.Kind, Namespace: c.Namespace, Name: c.Name, Resource: resource}
		}
	}
	return set, nil
}

func prepare(objects []manifest.Object, s Settings) ([]child, error) {
	if s.SkipAwait {
		s.Transformations = append(slices.Clip(s.Transformations), SkipAwait)
	}
	objects, err := manifest.Flatten(objects, s.transform)
	if err != nil {
		return nil, err
	}
	ids, err := manifest.Identify(objects)
	if err != nil {
		return nil, err
	}
	children := make([]child, len(objects))
	for i, o := range objects {
		// The server would refuse it too, but a preview would first show the data of a "secret" in clear.
		if kind := kinds.Respelt(ids[i].APIVersion, ids[i].Kind); kind != "" {
			return nil, fmt.Errorf("%s: there is no kind %s; did you mean %s?", o.Position, ids[i].Kind, kind)
		}
		children[i] = child{ids[i], o, takeChoices(o.Fields).options}
		// Registering does this too, but by then other children would exist.
		if found := kinds.NewerFields(ids[i].APIVersion, ids[i].Kind, o.Fields, withoutOutputs); found != nil && kinds.PluginDrops(impl.VersionOf(children[i].options)) {
			return nil, fmt.Errorf("%s: %s: %w", o.Position, ids[i].ID, found[0])
		}
	}
	return children, nil
}

func withoutOutputs(value any) any {
	if _, isOutput := value.(pulumi.Output); isOutput {
		return nil
	}
	return value
}

func (c child) register(ctx *pulumi.Context, name string, secrets conceal.Secrets) (pulumi.Resource, error) {
	r := untyped.Request{
		Token: untyped.Token(c.APIVersion, c.Kind), APIVersion: c.APIVersion, Kind: c.Kind,
		Fields: c.Fields, Options: c.options, Resource: new(kubernetes.GenericResource),
	}
	err := r.Prepare()
	if err == nil {
		secrets.Mark(r.Fields, toSecret)
		stall.Watch(ctx, r.Token, name)
		if _, simulated := ctx.GetConfig(stall.SimulatedKey); simulated {
			r.Fields[manifest.SourceInput] = map[string]any{"source": c.Position.Source, "line": c.Position.Line}
		}
		err = ctx.RegisterResource(r.Token, name, kubernetes.UntypedArgs(r.Fields), r.Resource, r.Options...)
	}
	return r.Finish(err)
}
