// Package mocks runs programs under Pulumi's mocks and records the requests, for
// tests that are about the wire. Tests that are about objects use kubetest.
package mocks

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// A Recorder answers each resource with its own inputs.
type Recorder struct {
	// Preview runs the program as a preview.
	Preview bool
	// Reply answers invokes.
	Reply map[string]any

	mu        sync.Mutex
	Resources []pulumi.MockResourceArgs
	Calls     []pulumi.MockCallArgs
}

// Run runs a program with a new recorder, and fails the test if the program fails.
func Run(t testing.TB, program pulumi.RunFunc) *Recorder {
	t.Helper()
	r := new(Recorder)
	if err := r.Run(program); err != nil {
		t.Fatal(err)
	}
	return r
}

// Run runs a program, and then sorts the resources by token and name.
func (r *Recorder) Run(program pulumi.RunFunc) error {
	err := pulumi.RunErr(program, pulumi.WithMocks("project", "stack", r), func(info *pulumi.RunInfo) { info.DryRun = r.Preview })
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortFunc(r.Resources, func(a, b pulumi.MockResourceArgs) int {
		return strings.Compare(a.TypeToken+" "+a.Name, b.TypeToken+" "+b.Name)
	})
	return err
}

// NewResource implements pulumi.MockResourceMonitor.
func (r *Recorder) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Resources = append(r.Resources, args)
	return args.Name + "-id", args.Inputs, nil
}

// Call implements pulumi.MockResourceMonitor.
func (r *Recorder) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Calls = append(r.Calls, args)
	return resource.NewPropertyMapFromMap(r.Reply), nil
}

// Names returns the resources' names. While the program runs, they are in the order of registration.
func (r *Recorder) Names() (names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, args := range r.Resources {
		names = append(names, args.Name)
	}
	return names
}

// Named returns the one resource with a name.
func (r *Recorder) Named(t testing.TB, name string) pulumi.MockResourceArgs {
	t.Helper()
	found := slices.DeleteFunc(slices.Clone(r.Resources), func(args pulumi.MockResourceArgs) bool { return args.Name != name })
	if len(found) != 1 {
		t.Fatalf("%d resources are named %q, want one", len(found), name)
	}
	return found[0]
}

// Await returns what an output settles to.
func Await(output pulumi.Output) (internals.UnsafeAwaitOutputResult, error) {
	return internals.UnsafeAwaitOutput(context.Background(), output)
}

// Discard is a monitor that keeps nothing, for benchmarks.
type Discard struct{}

// NewResource implements pulumi.MockResourceMonitor.
func (Discard) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name, args.Inputs, nil
}

// Call implements pulumi.MockResourceMonitor.
func (Discard) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

// Run runs a program.
func (d Discard) Run(program pulumi.RunFunc) error {
	return pulumi.RunErr(program, pulumi.WithMocks("project", "stack", d))
}
