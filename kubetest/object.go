package kubetest

import (
	"strconv"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// An Object is a Kubernetes object as the provider would send it to the cluster.
type Object struct {
	APIVersion, Kind, Namespace, Name string
	// Patch is true for a change to an object that the program does not own.
	Patch bool
	// Fields holds the whole object, with secrets in clear and unknown values nil.
	Fields map[string]any
	// Resource has the object's parent, provider and dependencies.
	Resource *Resource

	t      testing.TB
	stack  *Stack
	source provider.Object // with only the secrets that Pulumi marks
	index  int             // in the result
}

// String names the object, and shows no secret.
func (o *Object) String() string { return o.stack.traced().Objects[o.index].String() }

// Decode fills a struct that has JSON tags: one of the SDK's plain types, or one of
// k8s.io/api. Unknown values stay unset.
func (o *Object) Decode(into any) {
	o.t.Helper()
	if err := untyped.Decode(into, o.Fields, false); err != nil {
		o.t.Fatalf("%s: %v", o, err)
	}
}

// IsSecret reports whether the value at a path is secret, or holds a secret. The path
// has keys and indexes: "spec", "containers", "0", "image". A missing one fails the test.
func (o *Object) IsSecret(path ...string) bool {
	o.t.Helper()
	if o.source.InChart() { // Helm knows no marks
		return value.Contains[value.Secret](o.at(o.stack.traced().Objects[o.index].Fields, path))
	}
	return value.Contains[value.Secret](o.at(o.source.Fields, path))
}

// IsUnknown reports whether the value at a path is one that only a cluster or cloud could give,
// or was computed from one.
func (o *Object) IsUnknown(path ...string) bool {
	o.t.Helper()
	return value.IsUnknown(o.at(o.source.Fields, path))
}

func (o *Object) at(v any, path []string) any {
	o.t.Helper()
	for i, step := range path {
		if value.IsUnknown(v) {
			break
		}
		fields, _ := value.Fields(v)
		items, _ := value.Items(v)
		var found bool
		v, found = fields[step]
		if index, err := strconv.Atoi(step); err == nil && 0 <= index && index < len(items) {
			v, found = items[index], true
		}
		if !found {
			o.t.Fatalf("%s has nothing at %q", o, path[:i+1])
		}
	}
	return v
}

func plainFields(fields map[string]any) map[string]any {
	plain, _ := value.Plain(fields).(map[string]any)
	return plain
}
