package answers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

// read adds the answers in one file.
func (s *Set) read(path string) error {
	data, err := project.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--values: %w", err)
	}
	// An export is JSON, whose strings may hold characters that YAML refuses or folds.
	var export struct{ Deployment *deployment }
	if json.Unmarshal(data, &export) == nil && export.Deployment != nil {
		if err := s.readExport(path, export.Deployment); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return fmt.Errorf("%s is empty; if it should hold an exported stack, check that the export succeeded", path)
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return project.FileError(path, err)
		}
		if err := s.readDocument(path, document.Content[0]); err != nil {
			return project.FileError(path, errors.New(goType.ReplaceAllString(err.Error(), " into a map or list")))
		}
	}
}

// goType matches the name of our type in the YAML library's errors.
var goType = regexp.MustCompile(`(?m) into \S*(map\[|struct |\[\]|answers\.).*$`)

func (s *Set) readDocument(path string, root *yaml.Node) error {
	if err := prepare(root); err != nil {
		return err
	}
	var sections map[string]yaml.Node
	if err := root.Decode(&sections); err != nil {
		return err
	}
	if node, ok := sections["deployment"]; ok { // an export that a Windows shell saved as UTF-16, for example
		var exported deployment
		if err := node.Decode(&exported); err != nil {
			return err
		}
		return s.readExport(path, &exported)
	}
	if err := checkKeys(root, "stacks", "resources", "functions", "cluster"); err != nil {
		return err
	}
	var file struct {
		Stacks                        map[string]yaml.Node
		Resources, Functions, Cluster []yaml.Node
	}
	if err := root.Decode(&file); err != nil {
		return err
	}

	var errs []error
	for _, name := range slices.Sorted(maps.Keys(file.Stacks)) {
		node := file.Stacks[name]
		outputs, err := decodeFields(&node)
		s.stacks = append(s.stacks, stackOutputs{s.newEntry("%s:%d: stack %s", path, node.Line, name), s.parseStackName(name), outputs})
		errs = append(errs, err)
	}
	for _, node := range file.Resources {
		fields, err := decodeEntry(&node, []string{"type", "name"}, "outputs")
		r := resourceOutputs{token: value.Text(fields, "type"), name: value.Text(fields, "name"), outputs: section(fields, "outputs")}
		r.entry = s.newEntry("%s:%d: resource %s %q", path, node.Line, r.token, r.name)
		s.resources, errs = append(s.resources, r), append(errs, err)
	}
	for _, node := range file.Functions {
		fields, err := decodeEntry(&node, []string{"token"}, "args", "result")
		f := functionResult{token: value.Text(fields, "token"), args: section(fields, "args"), result: section(fields, "result")}
		f.entry = s.newEntry("%s:%d: function %s", path, node.Line, f.token)
		s.functions, errs = append(s.functions, f), append(errs, err)
	}
	for _, node := range file.Cluster {
		fields, err := decodeFields(&node)
		if id := object.IDOf(fields); err == nil && (id.APIVersion == "" || id.Kind == "" || id.Name == "") {
			err = fmt.Errorf("line %d: an object needs an apiVersion, a kind and a metadata.name", node.Line)
		}
		s.Cluster, errs = append(s.Cluster, fields), append(errs, err)
	}
	return errors.Join(errs...)
}

// prepare keeps dates and keys as the text that was written, and turns the tag !secret into Pulumi's form of a secret.
func prepare(node *yaml.Node) error {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Tag != "!!merge" {
			child.Tag = "!!str"
		} else if err := prepare(child); err != nil {
			return err
		}
	}
	text := func(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }
	switch tag := node.Tag; {
	case tag == "!!timestamp":
		node.Tag = "!!str"
	case tag == "!secret":
		inner := *node
		if inner.Tag, inner.Anchor = "", ""; inner.Kind == yaml.ScalarNode {
			inner.Tag = "!!str" // a password that looks like a number is still text
		}
		*node = yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: []*yaml.Node{text(sig.Key), text(sig.Secret), text("value"), &inner}}
	case len(tag) > 1 && tag[1] != '!':
		return fmt.Errorf("line %d: the only tag allowed is !secret; put other text that starts with an exclamation mark in quotes", node.Line)
	}
	return nil
}

// decodeFields decodes a map of values. The result is never nil.
func decodeFields(node *yaml.Node) (map[string]any, error) {
	var decoded any
	if err := node.Decode(&decoded); err != nil {
		return nil, err
	}
	converted, err := value.FromJSON(decoded)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", node.Line, err)
	}
	fields, ok := value.Fields(value.Rewrite(converted, func(v any) any {
		if fields, _ := v.(map[string]any); fields[sig.Key] == sig.Secret {
			return value.Conceal(fields["value"])
		}
		return v
	}))
	if !ok {
		return nil, fmt.Errorf("line %d: this must be a map", node.Line)
	}
	return fields, nil
}

// decodeEntry decodes a map that must have some string keys, and may have some sections, which are maps.
func decodeEntry(node *yaml.Node, required []string, sections ...string) (map[string]any, error) {
	fields, err := decodeFields(node)
	if err == nil {
		err = checkKeys(node, slices.Concat(required, sections)...)
	}
	if err != nil {
		return nil, err
	}
	for _, key := range required {
		if value.Text(fields, key) == "" {
			return nil, fmt.Errorf("line %d: this entry needs a %s, as a string", node.Line, key)
		}
	}
	for _, key := range sections {
		if _, isMap := value.Fields(fields[key]); !isMap && fields[key] != nil {
			return nil, fmt.Errorf("line %d: %s must be a map", node.Line, key)
		}
	}
	return fields, nil
}

// section returns the map under a key, or an empty one.
func section(fields map[string]any, key string) map[string]any {
	if inner, ok := value.Fields(fields[key]); ok {
		return inner
	}
	return map[string]any{}
}

func checkKeys(node *yaml.Node, allowed ...string) error {
	for i := 0; i < len(node.Content); i += 2 {
		if key := node.Content[i]; key.Tag != "!!merge" && !slices.Contains(allowed, key.Value) {
			return fmt.Errorf("line %d: the key %q is not one of %q", key.Line, key.Value, allowed)
		}
	}
	return nil
}
