package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// An object is one document of Helm's or Kustomize's output.
type object struct {
	Fields map[string]any
	// Source is the file that the object came from, if that is known.
	Source string `json:",omitempty"`
	// Shared marks a hook, or a CRD that Helm installs only if it is missing. The release does not own either.
	Shared bool `json:",omitempty"`
}

var sourceComment = regexp.MustCompile(`(?m)^# Source: (.+)$`)

// decode reads YAML with the decoder that the provider uses, and leaves out empty documents.
// A document's source is the one in Helm's comment, or else that of the document before it.
func decode(text, source string) ([]object, error) {
	var objects []object
	documents := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if comment := sourceComment.FindSubmatch(document); comment != nil {
			source = strings.TrimSpace(string(comment[1]))
		}
		var fields map[string]any
		if err == nil {
			err = yaml.Unmarshal(document, &fields)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the output of %s: %w", source, err)
		}
		if len(fields) > 0 {
			objects = append(objects, object{Fields: fields, Source: source})
		}
	}
}
