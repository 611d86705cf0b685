package provider

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	quantity "k8s.io/apimachinery/pkg/api/resource"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// The provider passes a built-in object through its Go type before it compares, so that many spellings mean the same.

// respelt returns both objects without their null fields, and the old one in the new one's spelling wherever the two mean the same.
func (k *Kubernetes) respelt(old, next Object) (Object, Object) {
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
		oldFields, _ = respell("", oldFields, nextFields).(map[string]any)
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

var (
	// quantityPath matches the places of quantities in the built-in kinds. Without the types, only a path tells one from text.
	quantityPath = regexp.MustCompile(`(\.resources\.(limits|requests)|^\.spec\.(hard|capacity)|\.overhead(\.podFixed)?|` +
		`^\.spec\.limits\.(default|defaultRequest|max|min|maxLimitRequestRatio))\.[^.]+$|` +
		`\.(emptyDir\.sizeLimit|resourceFieldRef\.divisor|target\.(value|averageValue)|scale(Up|Down)\.tolerance)$`)
	// A long exponent would take the parser minutes.
	plainQuantity = regexp.MustCompile(`^[-+]?[\d.]{1,30}([a-zA-Z]{0,2}|[eE][-+]?\d{1,2})$`)
	// plainMaps are left out when they are empty, which a struct such as emptyDir is not.
	plainMaps = []string{"annotations", "labels", "matchLabels", "nodeSelector", "data", "binaryData", "parameters", "limits", "requests"}
)

// respell returns old with next's spelling of each equal quantity, and of each list or map that is empty or missing.
func respell(path string, old, next any) any {
	if secret, ok := old.(value.Secret); ok {
		return value.Conceal(respell(path, secret.Value, next))
	}
	switch old := old.(type) {
	case map[string]any:
		nextMap, isMap := value.Fields(next)
		if !isMap {
			return old
		}
		fields := maps.Clone(old)
		for key, field := range nextMap {
			if old[key] != nil {
				fields[key] = respell(path+"."+strings.ReplaceAll(key, ".", "_"), old[key], field)
			} else if isEmpty(key, field) {
				fields[key] = field
			}
		}
		maps.DeleteFunc(fields, func(key string, field any) bool { return nextMap[key] == nil && isEmpty(key, field) })
		return fields
	case []any:
		nextList, _ := value.Items(next)
		items := make([]any, len(old))
		for i := range old {
			items[i] = respell(path, old[i], item(nextList, i))
		}
		return items
	case string, float64:
		if old != object.At(next) && quantityPath.MatchString(path) && canonicalQuantity(old) == canonicalQuantity(object.At(next)) {
			return next
		}
	}
	return old
}

func isEmpty(key string, v any) bool {
	list, isList := object.At(v).([]any)
	fields, isMap := object.At(v).(map[string]any)
	return isList && len(list) == 0 || isMap && len(fields) == 0 && slices.Contains(plainMaps, key)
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
