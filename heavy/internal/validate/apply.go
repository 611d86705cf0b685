package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	extensionconfigurations "k8s.io/apiextensions-apiserver/pkg/client/applyconfiguration"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
)

// These say which lists have keys, and are slow to read. Neither has APIService, whose spec holds no list.
var (
	builtinSchema   = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(legacyscheme.Scheme) })
	extensionSchema = sync.OnceValue(func() managedfields.TypeConverter { return extensionconfigurations.NewTypeConverter(extensionScheme()) })
)

func applySchema(group string) managedfields.TypeConverter {
	if schemeOf(group) == legacyscheme.Scheme {
		return builtinSchema()
	}
	return extensionSchema()
}

// applyOnServer returns what server-side apply makes of a body and a live object, which is nil if there is none.
// So what the server added to the object stays, and what the last body alone had goes.
func applyOnServer(kind schema.GroupVersionKind, body []byte, live runtime.Object) (runtime.Object, error) {
	scheme, hub := schemeOf(kind.Group), schema.GroupVersion{Group: kind.Group, Version: runtime.APIVersionInternal}
	manager, err := managedfields.NewDefaultFieldManager(applySchema(kind.Group), scheme, scheme, scheme, kind, hub, "", nil)
	if err != nil {
		return nil, err
	}
	if live == nil {
		if live, err = scheme.New(hub.WithKind(kind.Kind)); err != nil {
			return nil, err
		}
	}
	var applied unstructured.Unstructured
	if err := kjson.UnmarshalCaseSensitivePreserveInts(body, &applied.Object); err != nil {
		return nil, err
	}
	return manager.Apply(live.DeepCopyObject(), &applied, "pulumi", true)
}

// applyOnClient returns what the three-way merge of client-side apply makes of a live object, as a body.
func applyOnClient(kind schema.GroupVersionKind, last, body []byte, live runtime.Object) ([]byte, error) {
	versioned, err := schemeOf(kind.Group).ConvertToVersion(live, kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	current, err := json.Marshal(versioned)
	if err != nil {
		return nil, err
	}
	rules, err := strategicpatch.NewPatchMetaFromStruct(versioned)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(last, body, current, rules, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, rules)
}

// repeatedKeys returns the items that server-side apply refuses, because an earlier item of their list has the same key.
func repeatedKeys(body []byte) (problems []Problem) {
	var applied unstructured.Unstructured
	if kjson.UnmarshalCaseSensitivePreserveInts(body, &applied.Object) != nil || !mayRepeatKeys(applied.Object) {
		return nil
	}
	_, err := applySchema(applied.GroupVersionKind().Group).ObjectToTyped(&applied)
	faults, _ := errors.AsType[typed.ValidationErrors](err) // decoding has reported the other kinds
	for _, fault := range faults[:min(len(faults), 100)] {  // finding each item takes a pass over its list
		if key, ok := strings.CutPrefix(fault.ErrorMessage, "duplicate entries for key "); ok {
			problems = append(problems, Problem{Type: RepeatedKey, Path: byIndex(applied.Object, fault.Path+key), Detail: fault.ErrorMessage})
		}
	}
	return problems
}

// mayRepeatKeys reports whether two items of any list agree in a plain value. That spares most objects the schema.
func mayRepeatKeys(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		for _, inner := range v {
			if mayRepeatKeys(inner) {
				return true
			}
		}
	case []any:
		seen := map[[2]any]bool{}
		for _, item := range v {
			fields, isMap := item.(map[string]any)
			if !isMap {
				fields = map[string]any{"": item}
			}
			for name, plain := range fields {
				if plain == nil || !reflect.TypeOf(plain).Comparable() {
					continue
				}
				if seen[[2]any{name, plain}] {
					return true
				}
				seen[[2]any{name, plain}] = true
			}
		}
		return slices.ContainsFunc(v, mayRepeatKeys)
	}
	return false
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	pathStep = regexp.MustCompile(`\.([^.\[]+)|\[((?:` + quoted + `|[^\]"])*)\]`)
	keyPart  = regexp.MustCompile(`(\w*)=(` + quoted + `|[^,]*)`)
)

// byIndex turns a path such as `.env[name="A"]` into "env[1]", with the last item that has the key.
func byIndex(v any, keyed string) string {
	var path *field.Path
	for _, step := range pathStep.FindAllStringSubmatch(keyed, -1) {
		if fields, isMap := v.(map[string]any); isMap {
			path, v = path.Child(step[1]), fields[step[1]]
			continue
		}
		items, _ := v.([]any)
		index, err := strconv.Atoi(step[2])
		if err != nil {
			key := keyPart.FindAllStringSubmatch(step[2], -1)
			for index = len(items) - 1; index >= 0 && !hasKey(items[index], key); {
				index--
			}
		}
		if index < 0 || index >= len(items) {
			break
		}
		path, v = path.Index(index), items[index]
	}
	return pathOf(path.String())
}

// hasKey takes a part that the item leaves out to have its default.
func hasKey(item any, key [][]string) bool {
	return !slices.ContainsFunc(key, func(part []string) bool {
		v := item
		if fields, isMap := item.(map[string]any); isMap {
			v = fields[part[1]]
		}
		return v != nil && fmt.Sprintf("%#v", v) != part[2]
	})
}
