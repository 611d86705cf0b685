package impl

import (
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/lazy"
	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// providerModule holds the Provider, whose token names no module. It has a
// registry to itself, so that it is never listed among the API groups.
const providerModule = "index"

var (
	modules, provider lazy.Registry[*table]
	// packages is written by init functions only.
	packages []*Package
)

// Register plugs a package in. Its init function calls it.
//
//go:noinline
func Register(p *Package) {
	p.registerTypes()
	if len(p.Kinds) == 0 {
		return
	}
	if p.Module == providerModule {
		unit, _ := provider.Register(p.Module, p.load)
		p.table = unit.Get
		pulumi.RegisterResourcePackage("kubernetes", references{provider: &p.Kinds[0]})
		return
	}
	unit, first := modules.Register(p.Module, p.load)
	p.table = unit.Get
	packages = append(packages, p)
	if first {
		pulumi.RegisterResourceModule("kubernetes", p.Module, references{})
	}
}

func (p *Package) registerTypes() {
	for _, output := range p.Outputs {
		pulumi.RegisterOutputType(output)
	}
	for _, input := range p.Inputs {
		pulumi.RegisterInputType(ElemOf(input.Interface), input.Value)
	}
}

// Loaded is kubernetes.Loaded.
//
//go:noinline
func Loaded() []string { return modules.Loaded() }

// Preload is kubernetes.Preload.
//
//go:noinline
func Preload(names ...string) error { return modules.Preload(names...) }

// TypeFor returns the struct type of a token's resource, loading its module.
// It returns nil when no linked package declares the token, and an error when two do.
//
//go:noinline
func TypeFor(token string) (reflect.Type, error) {
	module, _, err := kinds.Parse(token)
	if err != nil {
		return nil, err
	}
	var found reflect.Type
	for _, unit := range modules.Units(module) {
		t, err := unit.Get()
		if err != nil {
			return nil, err
		}
		k := t.byToken[token]
		if k == nil {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("the packages %s and %s both declare %s, so its Go type is ambiguous; import only one of them",
				found.PkgPath(), k.resource.PkgPath(), token)
		}
		found = k.resource
	}
	return found, nil
}

// TokenOf returns the token of a resource's pointer type, or of its plain struct
// type. It loads nothing.
//
//go:noinline
func TokenOf(t reflect.Type) (string, bool) {
	for _, p := range packages {
		for i := range p.Kinds {
			k := &p.Kinds[i]
			if reflect.TypeOf(k.Resource) == t || k.Plain != nil && ElemOf(k.Plain) == t {
				return k.Token, true
			}
		}
	}
	return "", false
}
