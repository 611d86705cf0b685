package impl

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/kinds"
	"github.com/lazyk8s/lazyk8s/internal/lazy"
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

// manyTypes spares small packages the cost of waking a second thread.
const manyTypes = 200

// registerTypes fills Pulumi's two tables, which are independent and safe for concurrent use.
func (p *Package) registerTypes() {
	var taken atomic.Int64
	takeInputs := func() {
		for i := taken.Add(1) - 1; i < int64(len(p.Inputs)); i = taken.Add(1) - 1 {
			pulumi.RegisterInputType(ElemOf(p.Inputs[i].Interface), p.Inputs[i].Value)
		}
	}
	// A lock and no WaitGroup: a helper that has not started has taken nothing, and is not worth waiting for.
	var taking sync.Mutex
	if len(p.Inputs) >= manyTypes {
		go func() {
			taking.Lock()
			defer taking.Unlock()
			takeInputs()
		}()
	}
	for _, output := range p.Outputs {
		pulumi.RegisterOutputType(output)
	}
	takeInputs()
	taking.Lock()
	defer taking.Unlock()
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
// It returns nil when no linked package declares the token.
//
//go:noinline
func TypeFor(token string) (reflect.Type, error) {
	module, _, err := kinds.Parse(token)
	if err != nil {
		return nil, err
	}
	for _, unit := range modules.Units(module) {
		t, err := unit.Get()
		if err != nil {
			return nil, err
		}
		if k := t.byToken[token]; k != nil {
			return k.resource, nil
		}
	}
	return nil, nil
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
