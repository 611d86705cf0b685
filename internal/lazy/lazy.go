// Package lazy is a registry of values that are built on first use.
//
// Values are registered in units under a module name, and several units may
// share a name. Each has a sync.Once of its own, so a unit that is registered
// late is still loaded, and no loader ever waits on another.
package lazy

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Registry holds units by module name. Its zero value is ready, and it is
// safe for concurrent use.
type Registry[T any] struct {
	// mu guards modules. It is never held while a loader runs.
	mu      sync.RWMutex
	modules map[string][]*Unit[T]
}

// A Unit is one value and the loader that builds it.
type Unit[T any] struct {
	module string
	load   func() (T, error)
	once   sync.Once
	value  T
	err    error
	loaded atomic.Bool
}

// Register adds a unit without loading it, and reports whether it is the module's first.
func (r *Registry[T]) Register(module string, load func() (T, error)) (unit *Unit[T], first bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.modules == nil {
		r.modules = map[string][]*Unit[T]{}
	}
	unit = &Unit[T]{module: module, load: load}
	r.modules[module] = append(r.modules[module], unit)
	return unit, len(r.modules[module]) == 1
}

// Units returns a module's units in the order they were registered. Callers
// must not modify the slice.
func (r *Registry[T]) Units(module string) []*Unit[T] {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.modules[module]
}

// Get loads the unit if nobody has. Every caller gets the same value, or the
// same error: a loader that fails or panics is not run again.
func (u *Unit[T]) Get() (T, error) {
	u.once.Do(u.run)
	return u.value, u.err
}

func (u *Unit[T]) run() {
	defer func() {
		if reason := recover(); reason != nil {
			u.err = fmt.Errorf("loading module %s: %v", u.module, reason)
		}
	}()
	value, err := u.load()
	if err != nil {
		u.err = fmt.Errorf("loading module %s: %w", u.module, err)
		return
	}
	u.value = value
	u.loaded.Store(true)
}

// Loaded returns the sorted names of the modules that have a loaded unit.
func (r *Registry[T]) Loaded() []string {
	return r.names(func(u *Unit[T]) bool { return u.loaded.Load() })
}

func (r *Registry[T]) names(match func(*Unit[T]) bool) []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var names []string
	for name, units := range r.modules {
		if slices.ContainsFunc(units, match) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Preload loads the named modules side by side, or all if none is named. If one
// of the names is not registered, it loads nothing.
func (r *Registry[T]) Preload(modules ...string) error {
	all := r.names(func(*Unit[T]) bool { return true })
	if len(modules) == 0 {
		modules = all
	}
	for _, module := range modules {
		if !slices.Contains(all, module) {
			return fmt.Errorf("module %q is not linked: import its package, or name one of %v", module, all)
		}
	}
	var group errgroup.Group
	for _, module := range modules {
		for _, unit := range r.Units(module) {
			group.Go(func() error {
				_, err := unit.Get()
				return err
			})
		}
	}
	return group.Wait()
}
