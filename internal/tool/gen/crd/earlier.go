package crd

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/generated"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// followEarlierRun aliases each kind to every version that the packages in dir know of. A stack may still hold
// an object under a version that has left the CRD, and without the alias Pulumi would delete that object.
//
// It also names each kind that goes away. The list of removed files would not show one that leaves a package which stays.
func (o Options) followEarlierRun(dir string, api model.API) error {
	earlier, err := generated.Find(dir)
	if err != nil {
		return err
	}
	kept := map[string]bool{}
	versions := map[object.GroupKind][]string{}
	for _, pkg := range earlier {
		for _, kind := range pkg.Kinds {
			for _, token := range append([]string{kind.Token}, kind.Aliases...) {
				if module, name, err := kinds.Parse(token); err == nil {
					key := object.GroupKind{Group: kinds.Group(module), Kind: name}
					versions[key] = append(versions[key], module)
				}
			}
		}
	}
	for _, module := range api {
		for goName, declared := range module.Objects {
			if kind := declared.Kind; kind != nil {
				name := cmp.Or(kind.Name, goName)
				kept[kinds.Token(module.Name, name)] = true
				all := slices.Concat(kind.Aliases, versions[object.GroupKind{Group: kinds.Group(module.Name), Kind: name}])
				slices.Sort(all)
				kind.Aliases = slices.DeleteFunc(slices.Compact(all), func(other string) bool { return other == module.Name })
			}
		}
	}

	advice := "run the command again with a CRD that serves it among the sources"
	if len(o.Kinds) > 0 {
		advice += ", and name it with --kind"
	}
	for _, pkg := range earlier {
		for _, kind := range pkg.Kinds {
			if _, name, _ := kinds.Parse(kind.Token); !kept[kind.Token] {
				o.warn("removing %s of %s from %s, where an earlier run generated it. If your code still uses it, %s.", name, pkg.Module, filepath.Join(dir, pkg.Dir), advice)
			}
		}
	}
	return nil
}
