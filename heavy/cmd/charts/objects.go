package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/yaml"
	sigsyaml "sigs.k8s.io/yaml"
)

// An object is one document of Helm's or Kustomize's output.
type object struct {
	Fields json.RawMessage
	// Source is the file that the object came from, if that is known.
	Source string `json:",omitempty"`
	// Shared marks a hook, or a CRD that Helm installs only if it is missing. The release does not own either.
	Shared bool `json:",omitempty"`
}

// decode reads YAML with the decoder that the provider uses, and leaves out empty documents.
// A document's source is the one in Helm's comment, or else that of the document before it.
func decode(text, source string) ([]object, error) {
	var documents [][]byte
	for reader := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("reading the output of %s: %w", source, err)
		}
		documents = append(documents, document)
	}
	objects, errs := make([]object, len(documents)), make([]error, len(documents))
	var group sync.WaitGroup
	for i, document := range documents {
		if _, comment, ok := bytes.Cut(append([]byte("\n"), document...), []byte("\n# Source: ")); ok {
			line, _, _ := bytes.Cut(comment, []byte("\n"))
			source = string(bytes.TrimSpace(line))
		}
		objects[i].Source = source
		group.Go(func() { objects[i].Fields, errs[i] = sigsyaml.YAMLToJSON(document) })
	}
	group.Wait()
	for i, o := range objects {
		if errs[i] == nil && o.Fields[0] != '{' && string(o.Fields) != "null" {
			errs[i] = errors.New("a document is not a map")
		}
		if errs[i] != nil {
			return nil, fmt.Errorf("reading the output of %s: %w", o.Source, errs[i])
		}
	}
	return slices.DeleteFunc(objects, func(o object) bool { return string(o.Fields) == "null" || string(o.Fields) == "{}" }), nil
}
