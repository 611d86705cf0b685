package render

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
)

// A builder makes the YAML nodes of one object, and gathers its faults.
type builder struct {
	Printer
	object  monitor.Object
	secrets Secrets
	errs    []error
}

// node converts the value at path. Inside a secret, the path stops growing, as keys may be secret too.
func (b *builder) node(v any, path string, secret bool) *yaml.Node {
	below := func(longer string) string {
		if secret {
			return path
		}
		return longer
	}
	if monitor.IsUnknown(v) {
		return b.fail(path, "needs a value that only a cluster or cloud can give"+b.origins()+"; "+b.Advice)
	}
	switch v := v.(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(v)}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return b.fail(path, "is not a finite number")
		}
		return numberNode(v)
	case string:
		if key := b.Stack.encryptedKey(v); key != "" && (b.ShowSecrets || !secret) {
			return b.fail(path, fmt.Sprintf("needs configuration value %s, which is encrypted; pass it with --config %[1]s=VALUE", key))
		}
		return stringNode(v)
	case []any:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for i, item := range v {
			list.Content = append(list.Content, b.node(item, below(fmt.Sprintf("%s[%d]", path, i)), secret))
		}
		return list
	case map[string]any:
		fields := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			keyPath := below(fieldPath(path, key))
			fields.Content = append(fields.Content, b.node(key, keyPath, secret), b.node(v[key], keyPath, secret))
		}
		return fields
	case monitor.Secret:
		shown := b.node(v.Value, path, true)
		if b.ShowSecrets {
			b.secrets = SecretsShown
			return shown
		}
		b.secrets = SecretsRedacted
		return redactedNode(shown.Kind == yaml.SequenceNode)
	}
	return b.fail(path, "is an asset or archive, which a Kubernetes object cannot hold")
}

// fail records a fault, and returns a node to go on with.
func (b *builder) fail(path, problem string) *yaml.Node {
	b.errs = append(b.errs, fmt.Errorf("%s: %s %s", b.object, path, problem))
	return &yaml.Node{}
}

// origins names the resources that an unknown value may have come from.
func (b *builder) origins() string {
	var names []string
	for _, dependency := range b.object.Resource.Dependencies {
		names = append(names, dependency.String())
	}
	if slices.Sort(names); len(names) == 0 {
		return ""
	}
	return " (the object depends on " + strings.Join(slices.Compact(names), ", ") + ")"
}

var simpleKey = regexp.MustCompile(`^[\w-]+$`)

// fieldPath extends a path in Pulumi's notation.
func fieldPath(path, key string) string {
	if !simpleKey.MatchString(key) {
		return fmt.Sprintf("%s[%q]", path, key)
	}
	return strings.TrimPrefix(path+"."+key, ".")
}
