package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/monitor"
)

// A Document is one object as YAML.
type Document struct {
	Object  monitor.Object
	YAML    []byte
	Secrets Secrets
}

// Secrets says what became of a document's secret values.
type Secrets int

// The values of [Secrets].
const (
	NoSecrets Secrets = iota
	SecretsRedacted
	SecretsShown
)

// A Printer makes documents of objects.
type Printer struct {
	Stack       *Stack
	ShowSecrets bool
	// Advice ends the error for a value that only a cluster or cloud could give.
	Advice string
}

// Print returns the objects as documents, in the order to apply them.
// Its error names every field that cannot be printed.
func (p Printer) Print(objects []monitor.Object) ([]Document, error) {
	objects = sorted(objects)
	errs := duplicates(objects)
	documents := make([]Document, len(objects))
	for i, o := range objects {
		var err error
		documents[i], err = p.Document(o)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return documents, nil
}

// Document returns one object as a document. A patch is commented out.
func (p Printer) Document(o monitor.Object) (Document, error) {
	b := builder{Printer: p, object: o}
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range topLevelOrder(o.Fields) {
		field := o.Fields[key]
		if fields, ok := monitor.Fields(field); ok && o.HoldsSecretData(key) {
			field = fields // a Secret's keys are shown
		}
		root.Content = append(root.Content, stringNode(key), b.node(field, fieldPath("", key), false))
	}
	if o.Kind == "" || o.APIVersion == "" {
		b.fail("apiVersion or kind", "is missing")
	}
	if o.Patch && o.Name == "" && len(b.errs) == 0 {
		b.fail("metadata.name", "is missing")
	}
	if err := errors.Join(b.errs...); err != nil {
		return Document{}, err
	}

	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return Document{}, fmt.Errorf("%s: %w", o, err)
	}
	d := Document{Object: o, YAML: text.Bytes(), Secrets: b.secrets}
	if o.Patch {
		d.YAML = []byte("# A patch to an object that this program does not own:\n")
		for line := range bytes.Lines(text.Bytes()) {
			d.YAML = append(append(d.YAML, "# "...), line...)
		}
	}
	return d, nil
}

// Join returns the documents as one YAML stream.
func Join(documents []Document) []byte {
	var stream []byte
	for i, d := range documents {
		// A patch gets no separator, which would make an empty document of it.
		if i > 0 && !d.Object.Patch {
			stream = append(stream, "---\n"...)
		}
		stream = append(stream, d.YAML...)
	}
	return stream
}

func topLevelOrder(fields map[string]any) []string {
	last := []string{"metadata", "kind", "apiVersion"} // reversed, so that other keys, at -1, sort after them
	return slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(slices.Index(last, b), slices.Index(last, a)), cmp.Compare(a, b))
	})
}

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
