package provider

import (
	"crypto/sha256"
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
)

// DefaultProvider is the [Object.Provider] of the objects that the program gives no provider.
const DefaultProvider = "default"

// nameProviders sets each object's Provider. Providers under different parents
// can share a name, and then each gets a hash of its URN after it.
func nameProviders(objects []Object) {
	owners := map[string]map[*engine.Resource]bool{DefaultProvider: {}}
	for i, o := range objects {
		name := DefaultProvider
		if o.Resource.Provider != nil {
			name = o.Resource.Provider.Name
		}
		if owners[name] == nil {
			owners[name] = map[*engine.Resource]bool{}
		}
		objects[i].Provider, owners[name][o.Resource.Provider] = name, true
	}
	for i, o := range objects {
		if provider := o.Resource.Provider; provider != nil && len(owners[o.Provider]) > 1 {
			sum := sha256.Sum256([]byte(provider.URN))
			objects[i].Provider = fmt.Sprintf("%s-%x", o.Provider, sum[:4])
		}
	}
}

// A Duplicate is one object that two resources own, so that each would overwrite or delete the other's.
type Duplicate struct{ First, Second Object }

func (d Duplicate) Error() string {
	advice := "give each its own metadata.name, or remove one"
	if a, b := d.First.Resource.Parent, d.Second.Resource.Parent; a != nil && b != nil && a != b && a.Package() == Package && b.Package() == Package {
		advice = "remove it from one of them; a ResourcePrefix changes only the resource's name, not the object's"
	}
	return fmt.Sprintf("%s comes from both %s and %s; %s", d.Second, origin(d.First), origin(d.Second), advice)
}

func origin(o Object) string {
	text := o.Resource.String()
	if parent := o.Resource.Parent; parent != nil {
		text += " in " + parent.String()
	}
	if position := o.Position(); position.Source != "" {
		text += " (" + position.String() + ")"
	}
	return text
}

// Duplicates finds the objects that two resources own. Objects of different
// providers do not count, as they may be meant for different clusters.
func Duplicates(objects []Object) []Duplicate {
	type identity struct {
		provider *engine.Resource
		object.Key
	}
	first := map[identity]Object{}
	var duplicates []Duplicate
	for _, o := range objects {
		if o.Patch || o.Name == "" || o.hasUnknownNamespace() {
			continue
		}
		id := identity{o.Resource.Provider, o.Key()}
		if other, seen := first[id]; seen {
			duplicates = append(duplicates, Duplicate{other, o})
		} else {
			first[id] = o
		}
	}
	return duplicates
}

func (o Object) hasUnknownNamespace() bool {
	return o.Namespace == "" && isSet(object.At(o.Fields, "metadata", "namespace"))
}
