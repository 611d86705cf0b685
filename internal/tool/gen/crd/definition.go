package crd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// A definition is the spec of a CRD, with the schemas that [object.Definition] leaves out.
type definition struct {
	Group string
	Names struct {
		Kind, Plural, Singular string
		ShortNames             []string
	}
	Scope    model.Scope
	Versions []version

	position manifest.Position
}

type version struct {
	Name               string
	Served, Deprecated bool
	DeprecationWarning string
	Schema             struct{ OpenAPIV3Schema *schema }
	Subresources       struct{ Status *struct{} }
}

func (d definition) groupKind() object.GroupKind {
	return object.GroupKind{Group: d.Group, Kind: d.Names.Kind}
}

func (o Options) definitionsIn(objects []manifest.Object) ([]definition, error) {
	objects, err := manifest.Flatten(objects, nil)
	if err != nil {
		return nil, err
	}
	var definitions []definition
	first := map[object.GroupKind]manifest.Position{}
	for _, document := range objects {
		id := object.IDOf(document.Fields)
		switch {
		case id.GroupKind() != object.DefinitionKind:
			continue
		case isPatch(document.Fields):
			o.warn("%s: skipping the CustomResourceDefinition %q, which has no spec.group and no spec.names. It looks like a Kustomize patch.", document.Position, id.Name)
			continue
		case id.APIVersion != "apiextensions.k8s.io/v1":
			return nil, fmt.Errorf("%s: this CRD is written for %s, but only apiextensions.k8s.io/v1 can be read. "+
				"Use a newer release of it, or get it from a cluster with `kubectl get crd %s -o yaml`", document.Position, id.APIVersion, id.Name)
		}
		d, err := parse(document)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", document.Position, err)
		}
		if position, repeated := first[d.groupKind()]; repeated {
			return nil, fmt.Errorf("%s: %s is already defined at %s. Leave one of the two out", document.Position, d.groupKind(), position)
		}
		first[d.groupKind()] = document.Position
		definitions = append(definitions, d)
	}
	if len(definitions) == 0 {
		return nil, fmt.Errorf("the input has no CustomResourceDefinition that defines a kind (objects read: %d)", len(objects))
	}
	return definitions, nil
}

// isPatch recognises the partial CRDs that kubebuilder keeps in config/crd/patches.
func isPatch(fields map[string]any) bool {
	_, specIsMap := object.AsMap(fields["spec"])
	return (specIsMap || fields["spec"] == nil) && object.At(fields, "spec", "group") == nil && object.At(fields, "spec", "names") == nil
}

// These are the API server's rules. They also keep the names safe in paths and tokens.
var (
	groupPattern   = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+$`)
	versionPattern = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)
)

// parse returns a checked definition.
func parse(o manifest.Object) (definition, error) {
	d := definition{position: o.Position}
	text, err := json.Marshal(o.Fields["spec"])
	if err == nil {
		err = json.Unmarshal(text, &d)
	}
	if mismatch := new(json.UnmarshalTypeError); errors.As(err, &mismatch) {
		return d, fmt.Errorf("%s has the wrong type: it cannot be a JSON %s", strings.TrimSuffix("spec."+mismatch.Field, "."), mismatch.Value)
	} else if err != nil {
		return d, err
	}
	switch {
	case !groupPattern.MatchString(d.Group) || len(d.Group) > 253:
		return d, fmt.Errorf("spec.group is %q, but must be a lower-case domain name with a dot, such as example.com", d.Group)
	case !versionPattern.MatchString(strings.ToLower(d.Names.Kind)):
		return d, fmt.Errorf("spec.names.kind is %q, but must start with a letter and have only letters, digits and hyphens", d.Names.Kind)
	case d.Scope != model.Namespaced && d.Scope != model.Cluster:
		return d, fmt.Errorf("spec.scope of %s is %q, but must be Namespaced or Cluster", d.Names.Kind, d.Scope)
	case len(d.Versions) == 0:
		return d, fmt.Errorf("spec.versions of %s is empty, but must list at least one version", d.Names.Kind)
	}
	for i, v := range d.Versions {
		if !versionPattern.MatchString(v.Name) {
			return d, fmt.Errorf("the version %q of %s must start with a lower-case letter and have only lower-case letters, digits and hyphens", v.Name, d.Names.Kind)
		}
		if slices.ContainsFunc(d.Versions[:i], func(other version) bool { return other.Name == v.Name }) {
			return d, fmt.Errorf("spec.versions of %s lists %s twice", d.Names.Kind, v.Name)
		}
	}
	return d, nil
}

func (d definition) served() []version {
	return slices.DeleteFunc(slices.Clone(d.Versions), func(v version) bool { return !v.Served })
}

// otherNames returns what kubectl accepts for the kind, beside the kind itself.
func (d definition) otherNames() []string {
	names := append([]string{d.Names.Plural, d.Names.Singular}, d.Names.ShortNames...)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (d definition) kind(v version) *model.Kind {
	kind := &model.Kind{Name: d.Names.Kind, OtherNames: d.otherNames(), Scope: d.Scope, WritableStatus: v.Subresources.Status == nil}
	if v.Deprecated {
		kind.Warning = cmp.Or(v.DeprecationWarning, "The CRD marks this version as deprecated.")
	}
	// A version that is no longer served is the very one that a stack moves off.
	for _, other := range d.Versions {
		if other.Name != v.Name {
			kind.Aliases = append(kind.Aliases, d.Group+"/"+other.Name)
		}
	}
	slices.Sort(kind.Aliases)
	return kind
}
