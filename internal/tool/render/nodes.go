package render

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// A builder makes the YAML nodes of one object, and gathers its faults.
type builder struct {
	Printer
	object   provider.Object
	secrets  Secrets
	unknowns bool
	errs     []error
}

// node converts the value at path. Inside a secret, the path stops growing, as keys may be secret too.
func (b *builder) node(v any, path string, secret bool) *yaml.Node {
	below := func(longer string) string {
		if secret {
			return path
		}
		return longer
	}
	switch v := v.(type) {
	case value.Unknown:
		b.unknowns = b.unknowns || v.Encrypted == "" || b.ShowSecrets
		return stringNode(unknownText)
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
			keyPath := below(value.FieldPath(path, key))
			fields.Content = append(fields.Content, b.node(key, keyPath, secret), b.node(v[key], keyPath, secret))
		}
		return fields
	case value.Secret:
		shown := b.node(v.Value, path, true)
		if b.ShowSecrets {
			b.secrets = SecretsShown
			return shown
		}
		b.secrets = SecretsRedacted
		return stringNode(secretText)
	}
	return b.fail(path, "is an asset or archive, which a Kubernetes object cannot hold")
}

// fail records a fault, and returns a node to go on with.
func (b *builder) fail(path, problem string) *yaml.Node {
	err := fmt.Errorf("%s: %s %s", b.object, path, problem)
	if position := b.object.Position(); position.Source != "" {
		err = fmt.Errorf("%s: %w", position, err)
	}
	b.errs = append(b.errs, err)
	return &yaml.Node{}
}
