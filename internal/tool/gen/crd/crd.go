// Package crd imports CustomResourceDefinitions into the generator's model, and plans their Go packages.
package crd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// Options adjust an import. The zero value takes every kind and discards warnings.
type Options struct {
	// Kinds chooses some of the CRDs. Each is a kind, a plural or a short name, in any case,
	// and may end in ".GROUP".
	Kinds []string
	// Warn receives a message about each CRD that is skipped, and each kind that Generate removes.
	Warn func(message string)
}

func (o Options) warn(format string, args ...any) {
	if o.Warn != nil {
		o.Warn(fmt.Sprintf(format, args...))
	}
}

// Import is [Options.Import] with no options.
func Import(objects []manifest.Object) (model.API, error) { return Options{}.Import(objects) }

// Import returns a module for each served group version of the CRDs among the
// objects. It skips other objects, but finding nothing to import is an error.
func (o Options) Import(objects []manifest.Object) (model.API, error) {
	definitions, err := o.definitionsIn(objects)
	if err != nil {
		return nil, err
	}
	if err := o.checkKinds(definitions); err != nil {
		return nil, err
	}
	// Shorter kinds pick their names first: Cluster keeps its ClusterOutput type,
	// and a kind of that name gives way.
	slices.SortStableFunc(definitions, func(a, b definition) int {
		return cmp.Or(cmp.Compare(len(a.Names.Kind), len(b.Names.Kind)), cmp.Compare(a.Names.Kind, b.Names.Kind))
	})
	api, taken := model.API{}, map[string]kindNames{}
	for _, d := range definitions {
		if taken[d.Group] == nil {
			taken[d.Group] = kindNames{}
		}
		// A kind that is left out claims its names too, so that choosing kinds renames nothing.
		name := taken[d.Group].claim(d.Names.Kind)
		if len(o.Kinds) > 0 && !slices.ContainsFunc(o.Kinds, d.isNamed) {
			continue
		}
		if len(d.served()) == 0 {
			o.warn("%s: skipping %s, because none of its versions is served.", d.position, d.groupKind())
		}
		for _, v := range d.served() {
			module := api.Module(d.Group + "/" + v.Name)
			module.Dir = packageDir(d.Group, v.Name)
			converter{module}.addKind(name, d.kind(v), v.Schema.OpenAPIV3Schema)
		}
	}
	if len(api) == 0 {
		return nil, errors.New("none of the CRDs has a served version. Set `served: true` on one in spec.versions")
	}
	return api, nil
}

func (o Options) checkKinds(definitions []definition) error {
	for _, kind := range o.Kinds {
		if !slices.ContainsFunc(definitions, func(d definition) bool { return d.isNamed(kind) }) {
			var known []string
			for _, d := range definitions {
				known = append(known, d.groupKind().String())
			}
			slices.Sort(known)
			return fmt.Errorf("the input has no CRD for the kind %q. It has: %s", kind, strings.Join(known, ", "))
		}
	}
	return nil
}

func (d definition) isNamed(given string) bool {
	name, group, hasGroup := strings.Cut(given, ".")
	return (!hasGroup || strings.EqualFold(group, d.Group)) &&
		slices.ContainsFunc(append(d.otherNames(), d.Names.Kind), func(own string) bool { return strings.EqualFold(own, name) })
}
