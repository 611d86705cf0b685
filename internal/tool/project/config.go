package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

// configure merges a project's declarations, a stack's values and the overrides, each above the last.
func (s *Stack) configure(declared, values map[string]any, overrides map[string]string) error {
	merged := map[string]any{}
	var required []string
	secret := map[string]bool{}
	for key, value := range declared {
		key = s.qualify(key)
		if declaration, ok := value.(map[string]any); ok {
			secret[key] = declaration["secret"] == true
			if value = declaration["default"]; value == nil {
				value = declaration["value"]
			}
		}
		if value != nil {
			merged[key] = value
		} else if strings.HasPrefix(key, s.Project+":") {
			required = append(required, key)
		}
	}
	for key, value := range values {
		merged[s.qualify(key)] = value
	}

	s.Config = map[string]string{}
	for key, value := range overrides {
		s.Config[s.qualify(key)] = value
	}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		encrypted := false
		value := jsonValue(merged[key], func() any {
			encrypted, secret[key] = true, true
			return sim.EncryptedStandIn(len(s.Encrypted))
		})
		if _, overridden := s.Config[key]; overridden {
			continue
		}
		if encrypted {
			s.Encrypted = append(s.Encrypted, key)
		}
		text, err := configText(value)
		if err != nil {
			return fmt.Errorf("configuration value %s: %w", key, err)
		}
		s.Config[key] = text
	}

	for _, key := range slices.Sorted(maps.Keys(s.Config)) {
		if secret[key] {
			s.SecretKeys = append(s.SecretKeys, key)
		}
	}
	required = slices.DeleteFunc(required, func(key string) bool {
		_, set := s.Config[key]
		return set
	})
	if slices.Sort(required); len(required) > 0 {
		return fmt.Errorf("the project requires configuration that stack %q does not set: %s", s.Name, strings.Join(required, ", "))
	}
	return nil
}

// qualify returns a key as "namespace:name". Old stack files have "namespace:config:name".
func (s *Stack) qualify(key string) string {
	if !strings.Contains(key, ":") {
		return s.Project + ":" + key
	}
	return strings.Replace(key, ":config:", ":", 1)
}

// jsonValue returns a YAML value in a form that JSON can hold, with standIn's result for each encrypted part.
func jsonValue(v any, standIn func() any) any {
	switch v := v.(type) {
	case time.Time:
		return v.String() // as Pulumi passes it
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = jsonValue(item, standIn)
		}
		return list
	case map[any]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[fmt.Sprint(key)] = field
		}
		return jsonValue(fields, standIn)
	case map[string]any:
		if _, ok := v["secure"].(string); ok && len(v) == 1 {
			return standIn()
		}
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key] = jsonValue(field, standIn)
		}
		return fields
	}
	return v
}

func configText(v any) (string, error) {
	if text, ok := v.(string); ok || v == nil {
		return text, nil
	}
	data, err := json.Marshal(v)
	return string(data), err
}

// SecretValues returns the known texts of the secret configuration.
func (s *Stack) SecretValues() []string {
	var values []string
	for _, key := range s.SecretKeys {
		if !slices.Contains(s.Encrypted, key) {
			values = append(values, s.Config[key])
		}
	}
	return values
}
