package kubetest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

// A Stack is what a program registered. Its lookups fail the test that ran the
// program when they do not find exactly one match, and list what there is.
type Stack struct {
	// Resources holds components, providers and resources of every package, sorted by URN.
	Resources []*Resource
	// Objects holds the Kubernetes objects and patches, in the order of their resources.
	Objects []*Object
	// Exports holds the stack's outputs, with secrets in clear and unknown values nil.
	Exports map[string]any
	// Warnings holds the warnings and errors that the program logged, and what the run could not establish.
	Warnings []string

	t            testing.TB
	allowUnknown bool
	// identity is "project/stack".
	identity, kubeVersion string
	// traced returns the result with its secrets traced. That runs the program again, with values
	// that the test did not choose, so it waits until the test wants something printed.
	traced func() *sim.Result
	// again runs the program as an update of an earlier deployment.
	again func(provider.Prior) (*sim.Result, error)
}

// A Resource is one registration, or one Get.
type Resource struct {
	URN, Type, Name string
	// Parent is nil for a child of the stack, and Provider for the default provider.
	Parent, Provider *Resource
	// Dependencies are the resources that DependsOn names or an input comes from.
	Dependencies []*Resource
	// Inputs have secrets in clear and unknown values nil.
	Inputs map[string]any

	result *engine.Result
	source *engine.Resource
}

// DependsOn reports whether Pulumi finishes other before it starts r. That includes waits through other
// resources, through r's parent and provider, and through a component, which is finished when its children are.
func (r *Resource) DependsOn(other *Resource) bool {
	return r.result != nil && other != nil && other.result == r.result && r.result.WaitsFor(r.source, other.source)
}

func (s *Stack) fill(result *sim.Result) {
	s.Exports = plainFields(result.Exports)
	s.traced = sync.OnceValue(func() *sim.Result {
		result.TraceSecrets()
		s.setWarnings(result)
		return result
	})
	s.setWarnings(result)
	own := map[*engine.Resource]*Resource{}
	for _, r := range result.Resources {
		own[r] = &Resource{URN: r.URN, Type: r.Type, Name: r.Name, Inputs: plainFields(r.Inputs), result: result.Result, source: r}
		s.Resources = append(s.Resources, own[r])
	}
	for _, r := range result.Resources {
		own[r].Parent, own[r].Provider = own[r.Parent], own[r.Provider]
		for _, dependency := range r.Dependencies {
			own[r].Dependencies = append(own[r].Dependencies, own[dependency])
		}
	}
	for i, o := range result.Objects {
		s.Objects = append(s.Objects, &Object{
			APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, Patch: o.Patch,
			Fields: plainFields(o.Fields), Resource: own[o.Resource], t: s.t, stack: s, source: o, index: i,
		})
	}
}

// setWarnings leaves out the unknown fields, which a test asks for by name.
func (s *Stack) setWarnings(result *sim.Result) {
	s.Warnings = slices.Clone(result.Warnings)
	for _, g := range result.Gaps() {
		if g.Field == "" {
			s.Warnings = append(s.Warnings, g.String())
		}
	}
}

// printable returns [Stack.Objects], which the test may have filtered, with their secrets traced, and the gaps that concern them.
func (s *Stack) printable() (objects []provider.Object, gaps []gap.Gap) {
	result := *s.traced()
	for _, o := range s.Objects {
		objects = append(objects, result.Objects[o.index])
	}
	result.Objects = objects
	return objects, result.Gaps()
}

// Resource returns the resource with a type token and a name.
func (s *Stack) Resource(token, name string) *Resource {
	s.t.Helper()
	return only(s.t, s.Resources, token+" "+name,
		func(r *Resource) bool { return r.Type == token },
		func(r *Resource) bool { return r.Name == name },
		func(r *Resource) string { return r.source.ShownURN() })
}

// Object returns the object of a kind, such as "Deployment", "apps/v1/Deployment" or
// "DeploymentPatch". The namespaces "" and "default" are the same. An object that
// Pulumi would name goes by its resource's name.
func (s *Stack) Object(kind, namespace, name string) *Object {
	s.t.Helper()
	return s.object(kind, namespace, name, func(o *Object) bool {
		own := o.Kind
		if o.Patch {
			own += "Patch"
		}
		return kind == own || kind == o.APIVersion+"/"+own
	})
}

// Get returns an object as its kind's plain type, such as appsv1.DeploymentType.
// It is [Stack.Object] and [Object.Decode] in one.
func Get[T any](s *Stack, namespace, name string) T {
	s.t.Helper()
	var value T
	s.get(namespace, name, &value)
	return value
}

func (s *Stack) get(namespace, name string, into any) {
	s.t.Helper()
	t := reflect.TypeOf(into).Elem()
	token, ok := impl.TokenOf(t)
	if !ok || t.Kind() != reflect.Struct {
		s.t.Fatalf("%s is not the plain type of a kind, such as appsv1.DeploymentType; for other structs use Object and Decode", t)
	}
	s.object(token[strings.LastIndex(token, ":")+1:], namespace, name, func(o *Object) bool { return o.source.Token() == token }).Decode(into)
}

func (s *Stack) object(kind, namespace, name string, isKind func(*Object) bool) *Object {
	s.t.Helper()
	return only(s.t, s.Objects, kind+" "+kinds.Path(namespace, name),
		isKind, func(o *Object) bool { return o.source.Is(namespace, name) },
		func(o *Object) string {
			if o.Resource.Provider != nil {
				return fmt.Sprintf("%s %s, of provider %q", o.APIVersion, o, o.Resource.Provider.source.ShownName())
			}
			return o.APIVersion + " " + o.String()
		})
}

// only returns the one match. Otherwise it fails the test, and lists the candidates of the wanted kind, or all if there is none.
func only[T any](t testing.TB, all []T, wanted string, isKind, isNamed func(T) bool, describe func(T) string) T {
	t.Helper()
	keep := func(list []T, matches func(T) bool) []T {
		return slices.DeleteFunc(slices.Clone(list), func(candidate T) bool { return !matches(candidate) })
	}
	listing := func(list []T) string {
		var text strings.Builder
		for _, candidate := range list {
			text.WriteString("\n  " + describe(candidate))
		}
		return cmp.Or(text.String(), " nothing")
	}
	ofKind := keep(all, isKind)
	found := keep(ofKind, isNamed)
	switch {
	case len(found) > 1:
		t.Fatalf("There is more than one %s. Pick one from Stack.Objects or Stack.Resources:%s", wanted, listing(found))
	case len(ofKind) == 0:
		t.Fatalf("There is no %s. The program has:%s", wanted, listing(all))
	case len(found) == 0:
		t.Fatalf("There is no %s. Of that kind, the program has:%s", wanted, listing(ofKind))
	}
	return found[0]
}
