package validate

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
)

// A builtin is a decoded body of a built-in kind.
type builtin struct {
	kind schema.GroupVersionKind
	// obj is the internal form, with defaults. It is nil if the body does not decode.
	obj      runtime.Object
	problems []Problem
	// unchecked says why the kind has no strategy.
	unchecked string
	strategy  rest.RESTCreateUpdateStrategy
}

func decodeBuiltin(kind schema.GroupVersionKind, body []byte, namespaceLabels map[string]string) builtin {
	b, scheme := builtin{kind: kind}, schemeOf(kind.Group)
	versioned, err := scheme.New(kind)
	if err != nil || kind.Version == runtime.APIVersionInternal {
		return builtin{unchecked: "it has no schema"}
	}
	var ok bool
	if b.problems, ok = decode(body, versioned); !ok {
		return b
	}
	scheme.Default(versioned)
	b.problems = append(b.problems, podSecurity(versioned, namespaceLabels)...)
	if b.obj, err = scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner); err != nil {
		return builtin{problems: append(b.problems, problemsOf(err)...)}
	}
	if b.strategy = strategyOf(b.obj); b.strategy == nil {
		b.unchecked = "only its field names and types can be checked"
	}
	return b
}

func validateBuiltin(kind schema.GroupVersionKind, o Object) Result {
	b := decodeBuiltin(kind, o.Body, o.NamespaceLabels)
	if b.strategy == nil {
		return Result{Unchecked: b.unchecked, Problems: b.problems}
	}
	if !o.ClientSide {
		b.problems = append(b.problems, repeatedKeys(o.Body)...)
	}
	sent := b.obj.DeepCopyObject()
	onCreate := create(b.strategy, kind, b.obj)
	if o.Old == nil {
		return Result{Problems: slices.Concat(b.problems, onCreate, dropped(schemeOf(kind.Group), kind.GroupVersion(), sent, b.obj))}
	}
	old := decodeBuiltin(schema.FromAPIVersionAndKind(o.Old.APIVersion, kind.Kind), o.Old.Body, nil)
	if old.strategy == nil || reflect.TypeOf(old.obj) != reflect.TypeOf(sent) {
		return Result{Unchecked: "its earlier form cannot be read", Problems: b.problems}
	}
	live, changed := applyInTurn(o, old, kind, sent)
	problems := update(b.strategy, kind, changed, live)
	if len(problems) > 0 {
		// An old body that lacks values may fail even against itself. That is not due to the change.
		o.Body = o.Old.Body
		live, same := applyInTurn(o, old, old.kind, old.obj.DeepCopyObject())
		problems = blame(problems, onCreate, update(old.strategy, old.kind, same, live))
	}
	return Result{Problems: append(b.problems, problems...)}
}

// applyInTurn returns the object that the old body leaves in the cluster, and what the new body makes of that.
// A body that cannot be merged, as when it lacks an unknown key, stands for itself.
func applyInTurn(o Object, old builtin, kind schema.GroupVersionKind, sent runtime.Object) (live, changed runtime.Object) {
	live, changed = old.obj.DeepCopyObject(), sent
	if o.ClientSide {
		store(old.strategy, old.kind, live)
		if body, err := applyOnClient(kind, o.Old.Body, o.Body, live); err == nil {
			changed = cmp.Or(decodeBuiltin(kind, body, nil).obj, sent)
		}
		return live, changed
	}
	applied, err := applyOnServer(old.kind, o.Old.Body, nil)
	if err == nil {
		live = applied
	}
	if store(old.strategy, old.kind, live); err != nil {
		return live, changed
	}
	if applied, err = applyOnServer(kind, o.Body, live); err == nil {
		changed = applied
	}
	return live, changed
}

// dropped returns the fields that a strategy has cleared, which it does when their feature gate is off.
func dropped(scheme *runtime.Scheme, version schema.GroupVersion, sent, stored runtime.Object) []Problem {
	spec := func(obj runtime.Object) reflect.Value { return reflect.ValueOf(obj).Elem().FieldByName("Spec") }
	if spec(sent).IsValid() && reflect.DeepEqual(spec(sent).Interface(), spec(stored).Interface()) {
		return nil
	}
	fieldsOf := func(obj runtime.Object) map[string]any {
		versioned, err := scheme.UnsafeConvertToVersion(obj, version)
		if err != nil {
			return nil
		}
		fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(versioned) // it fails only for types that JSON cannot hold
		// The server owns most of these, and clears them whatever the gates say.
		delete(fields, "metadata")
		delete(fields, "status")
		return fields
	}
	return missing(nil, fieldsOf(sent), fieldsOf(stored))
}

func missing(path *field.Path, sent, stored any) (problems []Problem) {
	switch sent := sent.(type) {
	case map[string]any:
		stored, _ := stored.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(sent)) {
			if value, kept := stored[key]; kept {
				problems = append(problems, missing(path.Child(key), sent[key], value)...)
			} else if stored != nil {
				problems = append(problems, Problem{Type: Dropped, Path: path.Child(key).String()})
			}
		}
	case []any:
		if stored, _ := stored.([]any); len(stored) == len(sent) {
			for i := range sent {
				problems = append(problems, missing(path.Index(i), sent[i], stored[i])...)
			}
		}
	}
	return problems
}
