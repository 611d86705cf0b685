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
		return b.unknown(v, path)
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
			keyPath := below(FieldPath(path, key))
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

func (b *builder) unknown(v value.Unknown, path string) *yaml.Node {
	switch {
	case v.Encrypted != "" && !b.ShowSecrets: // it is secret, so it would be hidden anyway
	case b.AllowUnknown:
		b.unknowns = true
	case v.Encrypted != "":
		return b.fail(path, fmt.Sprintf("needs the configuration value %s, which could not be decrypted. "+
			"Set PULUMI_CONFIG_PASSPHRASE, or pass the value with --config KEY=VALUE.", v.Encrypted))
	default:
		return b.fail(path, "needs a value that only a cluster or cloud can give"+b.origins()+". "+b.Advice)
	}
	return stringNode(unknownText)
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

// FieldPath extends a path in Pulumi's notation.
func FieldPath(path, key string) string {
	if !simpleKey.MatchString(key) {
		return fmt.Sprintf("%s[%q]", path, key)
	}
	return strings.TrimPrefix(path+"."+key, ".")
}
