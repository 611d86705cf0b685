package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	bytesPerValue = 128 // See MaxAliasValues.
	maxWarnings   = 100 // For one source.
)

// step leads from a map to a key's value or, when index is not negative, from an array to an element.
type step struct {
	key   string
	index int
}

// repetition is a key that a map has twice.
type repetition struct {
	key           string
	first, second int // Lines within the document.
}

// measure returns how many values n expands to, and charges its aliases to the source's allowance.
// It visits each node once, so a runaway expansion is refused before it starts.
func (d *decoder) measure(n *yaml.Node, anchors map[*yaml.Node]int) (int, error) {
	if n.Kind == yaml.AliasNode {
		size, complete := anchors[n.Alias]
		if !complete {
			return 0, d.at(n.Line).errorf("an alias refers to a value that contains it")
		}
		if d.aliasValues += size; d.aliasValues > MaxAliasValues {
			return 0, d.at(n.Line).errorf("aliases expand past the limit of %d values", MaxAliasValues)
		}
		return size, nil
	}
	size := 1 + len(n.Value)/bytesPerValue
	for _, child := range n.Content {
		childSize, err := d.measure(child, anchors)
		if err != nil {
			return 0, err
		}
		size += childSize
	}
	if n.Anchor != "" {
		anchors[n] = size
	}
	return size, nil
}

func dereference(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// value converts a node that lies within depth maps and arrays. Each use of an alias gets a copy
// of its own, so that changing one leaves the others alone.
func (d *decoder) value(n *yaml.Node, depth int) (any, error) {
	n = dereference(n)
	switch n.Kind {
	case yaml.ScalarNode:
		return d.scalarValue(n)
	case yaml.MappingNode:
		fields := make(map[string]any, len(n.Content)/2)
		return fields, d.fill(fields, n, depth)
	}
	if depth >= MaxDepth {
		return nil, tooDeep(d.at(n.Line))
	}
	elements := make([]any, len(n.Content))
	for i, child := range n.Content {
		var err error
		if elements[i], err = d.valueAt(step{index: i}, child, depth+1); err != nil {
			return nil, err
		}
	}
	return elements, nil
}

func (d *decoder) valueAt(s step, n *yaml.Node, depth int) (any, error) {
	d.path = append(d.path, s)
	value, err := d.value(n, depth)
	d.path = d.path[:len(d.path)-1]
	return value, err
}

// fill applies a map's entries to fields from top to bottom. So, as in kubectl and unlike in
// YAML's specification, a merge overrides the keys above it.
func (d *decoder) fill(fields map[string]any, n *yaml.Node, depth int) error {
	if depth >= MaxDepth {
		return tooDeep(d.at(n.Line))
	}
	lines := make(map[string]int, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		keyNode, valueNode := n.Content[i], n.Content[i+1]
		if keyNode.Value == "<<" && (keyNode.Tag == "!!merge" || keyNode.Tag == "!") {
			if err := d.merge(fields, valueNode, depth+1); err != nil {
				return err
			}
			continue
		}
		key, err := d.key(keyNode)
		if err != nil {
			return err
		}
		if first, repeated := lines[key]; repeated {
			if _, known := d.repetitions[n]; !known && (key == "apiVersion" || key == "kind" || key == "metadata") {
				d.repetitions[n] = repetition{key, first, keyNode.Line}
			}
			d.warn(keyNode, fmt.Sprintf("repeats the key %q of line %d; the last value is used", key, d.at(first).Line))
		}
		lines[key] = keyNode.Line
		if fields[key], err = d.valueAt(step{key, -1}, valueNode, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// merge applies the value of a "<<" key: a map, or an array of maps of which the first wins.
func (d *decoder) merge(fields map[string]any, n *yaml.Node, depth int) error {
	sources := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		sources = n.Content
	}
	for i := len(sources) - 1; i >= 0; i-- {
		source := dereference(sources[i])
		if source.Kind != yaml.MappingNode {
			return d.fieldError(sources[i], "uses << to merge a value that is not a map")
		}
		if err := d.fill(fields, source, depth); err != nil {
			return err
		}
	}
	return nil
}

// fieldError states a problem with the field being converted.
func (d *decoder) fieldError(n *yaml.Node, problem string) error {
	var path strings.Builder
	for _, s := range d.path {
		switch quoted := strconv.Quote(s.key); {
		case s.index >= 0:
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		case s.key == "" || strings.ContainsAny(quoted, `.[ \`):
			path.WriteString("[" + quoted + "]")
		default:
			path.WriteString("." + s.key)
		}
	}
	if path.Len() == 0 {
		path.WriteString("the document")
	}
	return d.at(n.Line).errorf("%s %s", strings.TrimPrefix(path.String(), "."), problem)
}

// warn reports a node once, however many aliases lead to it.
func (d *decoder) warn(n *yaml.Node, problem string) {
	if len(d.warnings) > maxWarnings || d.warned[n] {
		return
	}
	d.warned[n] = true
	message := d.source + ": further warnings are not shown"
	if len(d.warnings) < maxWarnings {
		message = d.fieldError(n, problem).Error()
	}
	d.warnings = append(d.warnings, message)
}
