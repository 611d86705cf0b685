package render

import (
	"bytes"
	"errors"

	"gopkg.in/yaml.v3"
)

// Value returns a part of an object as YAML, with [secret] and [unknown] in place of such values.
func Value(v any) ([]byte, error) {
	b := builder{}
	node := b.node(v, "", false)
	if len(b.errs) > 0 {
		return nil, errors.New("a value has no YAML form; \"lazyk8s render\" names the field")
	}
	return encode(node)
}

func encode(node *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return text.Bytes(), err
}
