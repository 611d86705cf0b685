package validate

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func validateBuiltin(kind schema.GroupVersionKind, body []byte) Result {
	scheme := schemeOf(kind.Group)
	versioned, err := scheme.New(kind)
	if err != nil || kind.Version == runtime.APIVersionInternal {
		return Result{Unchecked: "it has no schema"}
	}
	problems, ok := decode(body, versioned)
	if !ok {
		return Result{Problems: problems}
	}
	scheme.Default(versioned)
	obj, err := scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
	if err != nil {
		return Result{Problems: append(problems, problemsOf(err)...)}
	}
	strategy := strategyOf(obj)
	if strategy == nil {
		return Result{Unchecked: "only its field names and types can be checked", Problems: problems}
	}
	sent := obj.DeepCopyObject()
	problems = append(problems, create(strategy, kind, obj)...)
	return Result{Problems: append(problems, dropped(scheme, kind.GroupVersion(), sent, obj)...)}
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
