package provider

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	quantity "k8s.io/apimachinery/pkg/api/resource"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// The provider passes a built-in object through its Go type before it compares, so that many spellings mean the same.

// A Schema describes a field of a built-in kind. The path holds the keys that lead to it, and no indexes.
// A call may be slow, so it is only made where two objects could mean the same.
type Schema func(token string, path []string) Field

// A Field holds the facts that decide which values of a field mean the same.
type Field struct {
	Quantity bool
	// OmitsZero is true if false, 0, "" or an empty map is the same as no value. That is not so for "replicas: 0" or "emptyDir: {}".
	OmitsZero bool
}

// respelt returns both objects without their null fields, and the old one in the new one's spelling wherever the two mean the same.
func (k *Kubernetes) respelt(schema Schema, old, next Object) (Object, Object) {
	oldFields, _ := value.Rewrite(old.Fields, withoutNulls).(map[string]any)
	nextFields, _ := value.Rewrite(next.Fields, withoutNulls).(map[string]any)
	if metadata, ok := value.Fields(oldFields["metadata"]); ok && k.sameNamespace(old, next) && old.Namespace != next.Namespace {
		metadata["namespace"] = value.At(nextFields, "metadata", "namespace")
		oldFields["metadata"] = withoutNulls(metadata)
	}
	_, builtin := kinds.Builtin(next.ID.Token())
	if next.GroupKind() == object.SecretKind {
		respellSecret(oldFields, nextFields)
	} else if builtin && next.GroupKind() != object.DefinitionKind {
		describe := speller(func(path []string) Field { return schema(next.ID.Token(), path) })
		oldFields, _ = describe.respell(nil, oldFields, nextFields).(map[string]any)
	}
	old, next.Fields = old.WithFields(oldFields), nextFields
	return old, next
}

// respellSecret moves each old key to the one of data and stringData that has it now.
func respellSecret(old, next map[string]any) {
	if slices.ContainsFunc([]any{old["data"], old["stringData"], next["data"], next["stringData"]}, value.IsUnknown) {
		return
	}
	data, _ := value.Fields(old["data"])
	texts, _ := value.Fields(old["stringData"])
	sections := map[string]map[string]any{"data": {}, "stringData": {}}
	maps.Copy(sections["data"], data)
	maps.Copy(sections["stringData"], texts)
	for key, v := range texts {
		if text, ok := object.At(v).(string); ok && object.At(next, "data", key) != nil && object.At(next, "stringData", key) == nil {
			sections["data"][key] = value.Conceal(base64.StdEncoding.EncodeToString([]byte(text)))
			delete(sections["stringData"], key)
		}
	}
	for key, v := range data {
		text, isText := object.At(v).(string)
		if decoded, err := base64.StdEncoding.DecodeString(text); isText && err == nil && texts[key] == nil &&
			object.At(next, "stringData", key) != nil && object.At(next, "data", key) == nil {
			sections["stringData"][key] = value.Conceal(string(decoded))
			delete(sections["data"], key)
		}
	}
	for name, section := range sections {
		if len(section) == 0 && next[name] == nil {
			delete(old, name)
		} else {
			old[name] = value.Conceal(section)
		}
	}
}

// plainQuantity keeps out a long exponent, which would take the parser minutes.
var plainQuantity = regexp.MustCompile(`^[-+]?[\d.]{1,30}([a-zA-Z]{0,2}|[eE][-+]?\d{1,2})$`)

// A speller describes the fields of one kind.
type speller func(path []string) Field

// respell returns old with next's spelling of each equal quantity, and of each field that is left out or has a value that means the same.
func (describe speller) respell(path []string, old, next any) any {
	if secret, ok := old.(value.Secret); ok {
		return value.Conceal(describe.respell(path, secret.Value, next))
	}
	switch old := old.(type) {
	case map[string]any:
		nextMap, isMap := value.Fields(next)
		if !isMap {
			return old
		}
		fields := maps.Clone(old)
		for key, field := range nextMap {
			if below := append(slices.Clip(path), key); old[key] != nil {
				fields[key] = describe.respell(below, old[key], field)
			} else if describe.isOmitted(below, field) {
				fields[key] = field
			}
		}
		maps.DeleteFunc(fields, func(key string, field any) bool {
			return nextMap[key] == nil && describe.isOmitted(append(slices.Clip(path), key), field)
		})
		return fields
	case []any:
		nextList, _ := value.Items(next)
		items := make([]any, len(old))
		for i := range old {
			items[i] = describe.respell(path, old[i], item(nextList, i))
		}
		return items
	case string, float64:
		if old != object.At(next) && canonicalQuantity(old) == canonicalQuantity(object.At(next)) && describe(path).Quantity {
			return next
		}
	}
	return old
}

// isOmitted reports whether a field with the value v is the same as none.
func (describe speller) isOmitted(path []string, v any) bool {
	switch v := object.At(v).(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0 && describe(path).OmitsZero
	case string, float64, bool:
		return reflect.ValueOf(v).IsZero() && describe(path).OmitsZero
	}
	return false
}

func canonicalQuantity(v any) string {
	text := fmt.Sprint(v)
	if number, ok := v.(float64); ok {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if plainQuantity.MatchString(text) {
		if q, err := quantity.ParseQuantity(text); err == nil {
			return q.String()
		}
	}
	return text
}
