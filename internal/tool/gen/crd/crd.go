// Package crd imports CustomResourceDefinitions into the generator's model.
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
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// A definition is the spec of a CRD.
type definition struct {
	Group    string
	Names    struct{ Kind string }
	Scope    model.Scope
	Versions []version
}

type version struct {
	Name               string
	Served, Deprecated bool
	DeprecationWarning string
	Schema             struct{ OpenAPIV3Schema *schema }
	Subresources       struct{ Status *struct{} }
}

// Import returns a module for each served group version of the CRDs among the
// objects. It passes over other objects, but finding no CRD is an error.
func Import(objects []manifest.Object) (model.API, error) {
	definitions, err := definitionsIn(objects)
	if err != nil {
		return nil, err
	}
	// Shorter kinds pick their names first: Cluster keeps its ClusterOutput type,
	// and a kind of that name gives way.
	slices.SortFunc(definitions, func(a, b definition) int {
		return cmp.Or(cmp.Compare(len(a.Names.Kind), len(b.Names.Kind)), cmp.Compare(a.Names.Kind, b.Names.Kind))
	})
	api, taken := model.API{}, map[string]kindNames{}
	for _, d := range definitions {
		if taken[d.Group] == nil {
			taken[d.Group] = kindNames{}
		}
		name := taken[d.Group].claim(d.Names.Kind)
		for _, v := range d.Versions {
			module := api.Module(d.Group + "/" + v.Name)
			module.Dir = packageDir(d.Group, v.Name)
			converter{module}.addKind(name, d.kind(v), v.Schema.OpenAPIV3Schema)
		}
	}
	return api, nil
}

func definitionsIn(objects []manifest.Object) ([]definition, error) {
	objects, err := manifest.Flatten(objects, nil)
	if err != nil {
		return nil, err
	}
	var definitions []definition
	first := map[string]manifest.Position{}
	for _, o := range objects {
		apiVersion, _ := o.Fields["apiVersion"].(string)
		if o.Fields["kind"] != "CustomResourceDefinition" || !strings.HasPrefix(apiVersion, "apiextensions.k8s.io/") {
			continue
		}
		if apiVersion != "apiextensions.k8s.io/v1" {
			return nil, fmt.Errorf("%s: the CRD is %s; only apiextensions.k8s.io/v1 can be read", o.Position, apiVersion)
		}
		d, err := parse(o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.Position, err)
		}
		name := d.Names.Kind + "." + d.Group
		if position, repeated := first[name]; repeated {
			return nil, fmt.Errorf("%s: %s is already defined at %s", o.Position, name, position)
		}
		first[name] = o.Position
		definitions = append(definitions, d)
	}
	if len(definitions) == 0 {
		return nil, fmt.Errorf("no CustomResourceDefinition among the %d objects of the input", len(objects))
	}
	return definitions, nil
}

// These are the API server's rules. They also keep the names safe in paths and tokens.
var (
	groupPattern   = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+$`)
	versionPattern = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)
)

// parse returns a checked definition, with its served versions only.
func parse(o manifest.Object) (definition, error) {
	var d definition
	text, err := json.Marshal(o.Fields["spec"])
	if err == nil {
		err = json.Unmarshal(text, &d)
	}
	if mismatch := new(json.UnmarshalTypeError); errors.As(err, &mismatch) {
		return d, fmt.Errorf("%s cannot be a %s", strings.TrimSuffix("spec."+mismatch.Field, "."), mismatch.Value)
	} else if err != nil {
		return d, err
	}
	d.Versions = slices.DeleteFunc(d.Versions, func(v version) bool { return !v.Served })
	switch {
	case !groupPattern.MatchString(d.Group) || len(d.Group) > 253:
		return d, fmt.Errorf("spec.group %q must be a lower-case domain name with a dot", d.Group)
	case !versionPattern.MatchString(strings.ToLower(d.Names.Kind)):
		return d, fmt.Errorf("spec.names.kind %q must be a letter, then letters, digits or hyphens", d.Names.Kind)
	case d.Scope != model.Namespaced && d.Scope != model.Cluster:
		return d, fmt.Errorf("spec.scope of %s must be Namespaced or Cluster", d.Names.Kind)
	case len(d.Versions) == 0:
		return d, fmt.Errorf("spec.versions of %s has no served version", d.Names.Kind)
	}
	for i, v := range d.Versions {
		if !versionPattern.MatchString(v.Name) {
			return d, fmt.Errorf("version %q of %s must be a lower-case letter, then such letters, digits or hyphens", v.Name, d.Names.Kind)
		}
		if slices.ContainsFunc(d.Versions[:i], func(other version) bool { return other.Name == v.Name }) {
			return d, fmt.Errorf("spec.versions of %s lists %s twice", d.Names.Kind, v.Name)
		}
	}
	return d, nil
}

func (d definition) kind(v version) *model.Kind {
	kind := &model.Kind{Name: d.Names.Kind, Scope: d.Scope, WritableStatus: v.Subresources.Status == nil}
	if v.Deprecated {
		kind.Warning = cmp.Or(v.DeprecationWarning, "Its CRD says so.")
	}
	for _, other := range d.Versions {
		if other.Name != v.Name {
			kind.Aliases = append(kind.Aliases, d.Group+"/"+other.Name)
		}
	}
	slices.Sort(kind.Aliases)
	return kind
}
