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
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// Settings say how objects become resources.
type Settings struct {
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
	provided := map[need]pulumi.Resource{}
	// Namespaces and CRDs go first, so that the others can depend on them.
	for _, providers := range []bool{true, false} {
		for i, c := range children {
			offer, isProvider := c.provides()
			if isProvider != providers {
				continue
			}
			if !isProvider {
				c.dependOn(provided)
			}
			name := c.resourceName(s.Prefix)
			resource, err := c.register(ctx, name, s.Secrets)
			if err != nil {
				return Set{}, fmt.Errorf("%s: %w", c.Position, err)
			}
			if isProvider {
				provided[offer] = resource
			}
			set.ByKey[c.APIVersion+"/"+c.Kind+"::"+name] = resource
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
		// The server would refuse it too, but not before the data of a "secret" had been shown.
		if kind := kinds.Respelt(ids[i].APIVersion, ids[i].Kind); kind != "" {
			return nil, fmt.Errorf("%s: there is no kind %s; did you mean %s?", o.Position, ids[i].Kind, kind)
		}
		children[i] = child{ids[i], o, takeChoices(o.Fields).options}
	}
	return children, nil
}

// resourceName is part of the URN, so it must match the official SDK's even where
// that is odd: a namespace that is present but empty gives "/name".
func (c child) resourceName(prefix string) string {
	name := c.Name
	if namespace, present := entries(c.Fields["metadata"])["namespace"]; present {
		name = fmt.Sprintf("%s/%s", namespace, name)
	}
	if prefix != "" {
		name = prefix + "-" + name
	}
	return name
}

func (c child) register(ctx *pulumi.Context, name string, secrets conceal.Secrets) (pulumi.Resource, error) {
	token := untyped.Token(c.APIVersion, c.Kind)
	resource, err := untyped.Empty(token, new(kubernetes.GenericResource))
	if err != nil {
		return nil, err
	}
	options := impl.AppendOptions(c.options, untyped.Aliases(token), untyped.MarkSecrets(token, c.Fields))
	secrets.Mark(c.Fields, toSecret)
	return resource, ctx.RegisterResource(token, name, kubernetes.UntypedArgs(c.Fields), resource, options...)
}

// Find is the official GetResource, with "" and "default" as the same namespace.
func Find(byKey map[string]pulumi.Resource, gvk, name, namespace string) pulumi.Resource {
	prefixes := []string{namespace + "/"}
	if kinds.Namespace(namespace) == kinds.DefaultNamespace {
		prefixes = []string{"", "default/", "/"}
	}
	for _, prefix := range prefixes {
		if resource, ok := byKey[gvk+"::"+prefix+name]; ok {
			return resource
		}
	}
	return nil
}
