package manifest

import (
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// Decode returns the documents in data, which is YAML or JSON in UTF-8, or in UTF-16 with a byte
// order mark. Empty documents are left out, an array gives its elements, and lists stay whole.
// Each result has an apiVersion and a kind; its name is left for [Identify] to check.
func Decode(source string, data []byte, o Options) ([]Object, error) {
	if len(data) > MaxSourceBytes {
		return nil, tooLarge(source)
	}
	text, err := toText(source, data)
	if err != nil {
		return nil, err
	}
	d := decoder{
		source:         source,
		skipNonObjects: o.SkipNonObjects,
		exactIntegers:  o.ExactIntegers,
		repetitions:    map[*yaml.Node]repetition{},
		warned:         map[*yaml.Node]bool{},
	}
	if o.KeepSyntax {
		d.syntax = &syntaxKeeper{rest: text}
	}
	for linesBefore, document := range documents(text) {
		if document == "" {
			continue
		}
		d.linesBefore = linesBefore
		d.syntax.pass(linesBefore, document)
		if err := d.document(document); err != nil {
			return nil, err
		}
	}
	d.syntax.pass(0, "")
	for _, message := range d.warnings {
		o.warn(message)
	}
	return d.objects, nil
}

// decoder holds the state of decoding one source.
type decoder struct {
	source         string
	skipNonObjects bool
	exactIntegers  bool
	syntax         *syntaxKeeper // It is nil unless the syntax is kept.

	objects     []Object
	warnings    []string
	warned      map[*yaml.Node]bool
	aliasValues int

	linesBefore int                       // Lines before the current document.
	path        []step                    // From the document to the value being converted.
	repetitions map[*yaml.Node]repetition // The first of an object's header, in each map of the document.
}

// at returns the position of a line of the current document.
func (d *decoder) at(line int) Position {
	return Position{d.source, d.linesBefore + line}
}

func (d *decoder) document(text string) error {
	roots, err := d.parse(text)
	if err != nil {
		return err
	}
	for _, root := range roots {
		if _, err := d.measure(root, map[*yaml.Node]int{}); err != nil {
			return err
		}
		clear(d.repetitions)
		value, err := d.value(root, 0)
		if err != nil {
			return err
		}
		if err := d.collect(root, value); err != nil {
			return err
		}
	}
	return nil
}

// collect adds the objects in value, which was converted from n.
func (d *decoder) collect(n *yaml.Node, value any) error {
	at := d.at(n.Line)
	n = dereference(n)
	if elements, ok := value.([]any); ok {
		for i, element := range elements {
			if err := d.collect(n.Content[i], element); err != nil {
				return err
			}
		}
		return nil
	}
	fields, isMap := value.(map[string]any)
	if value == nil || isMap && len(n.Content) == 0 {
		return nil
	}
	items, err := d.outline(n, fields)
	if err != nil {
		return err
	}
	o := Object{Fields: fields, Position: at, items: items}
	if _, _, err = o.typeMeta(); err == nil {
		o.Syntax = d.syntax.of(n, d.linesBefore)
		d.objects = append(d.objects, o)
		return nil
	}

	// A document with two of an object's keys is a faulty object, and must never be skipped.
	resembling := 0
	for _, want := range []string{"apiVersion", "kind", "metadata", "items"} {
		key := findSimilarKey(n, want)
		if key == nil && fields[want] == nil {
			continue
		}
		if want == "apiVersion" || want == "kind" {
			if fields[want] == nil && key.Value != want {
				err = d.at(key.Line).errorf("the object has no %s; did you mean %q instead of %q?", want, want, key.Value)
			}
		} else if resembling == 0 {
			break
		}
		resembling++
	}
	switch {
	case resembling >= 2:
		return err
	case hidesObject(n):
		return at.errorf("YAML reads this object as text; remove any title, // comment, /* comment or quotes around it, and check that a space follows each key's colon")
	case d.skipNonObjects:
		return nil
	}
	return at.errorf("this document is not a Kubernetes object, because it has no apiVersion and kind; remove it, or in package yaml set SkipNonObjects")
}

// outline returns the lines of a list's items. It also refuses an object or item that repeats
// apiVersion, kind or metadata, which usually means that two objects have run together and the first would be lost.
func (d *decoder) outline(n *yaml.Node, fields map[string]any) ([]origin, error) {
	if r, ok := d.repetitions[n]; ok {
		at := d.at(r.second)
		return nil, at.errorf("the key %q already appears on line %d; if a new object starts here, then --- (or - in a list) is missing before line %d",
			r.key, d.at(r.first).Line, at.Line)
	}
	items, _ := fields["items"].([]any)
	if !object.IsList(fields) {
		return nil, nil
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		nodes := dereference(n.Content[i+1]).Content
		if n.Content[i].Value != "items" || len(nodes) != len(items) {
			continue
		}
		origins := make([]origin, len(items))
		for j, node := range nodes {
			item, _ := items[j].(map[string]any)
			nested, err := d.outline(dereference(node), item)
			if err != nil {
				return nil, err
			}
			origins[j] = origin{d.at(node.Line).Line, nested}
		}
		return origins, nil
	}
	return nil, nil
}
