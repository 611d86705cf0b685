package convert

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// A node is a value of a manifest, with what the Go source should say about it.
type node struct {
	// value is what the manifest reader gave. A map's or a list's contents are also in children, in the order of the file.
	value    any
	children []*node
	parent   *node
	// key is the node's key in a map, and index its place in a list.
	key         string
	index, line int
	comments

	omitted bool
	// secretKey is the configuration key that supplies the value.
	secretKey string
	// target is the resource whose name the value is.
	target *resource
}

// comments holds YAML comments, each of any number of lines, by their place.
type comments struct{ above, beside, below string }

func newTree(o manifest.Object) (*node, error) {
	b := treeBuilder{source: o.Position.Source, linesBefore: o.Syntax.LinesBefore}
	root := &node{value: o.Fields, line: o.Position.Line}
	root.above, root.below = o.Syntax.Above, o.Syntax.Below
	return root, b.fill(root, o.Syntax.Node, true, 0)
}

// A treeBuilder takes values from the manifest reader, and only their order, lines and comments from the syntax.
type treeBuilder struct {
	source      string
	linesBefore int
}

// fill adds n's children. Syntax may be nil. Comments stay where they were written, and do not follow an alias.
func (b treeBuilder) fill(n *node, syntax *yaml.Node, withComments bool, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("%s: nested deeper than convert's limit of %d levels", manifest.Position{Source: b.source, Line: n.line}, maxDepth)
	}
	if syntax == nil {
		syntax = &yaml.Node{}
	}
	if withComments {
		n.add(syntax)
	}
	if syntax.Kind == yaml.AliasNode {
		syntax, withComments = syntax.Alias, false
	}
	switch value := n.value.(type) {
	case []any:
		for i, item := range value {
			child := &node{value: item, parent: n, index: i, line: n.line}
			var itemSyntax *yaml.Node
			if i < len(syntax.Content) {
				itemSyntax = syntax.Content[i]
				child.line = b.linesBefore + itemSyntax.Line
			}
			n.children = append(n.children, child)
			if err := b.fill(child, itemSyntax, withComments, depth+1); err != nil {
				return err
			}
		}
	case map[string]any:
		return b.fillMap(n, value, syntax, withComments, depth)
	}
	return nil
}

func (b treeBuilder) fillMap(n *node, fields map[string]any, syntax *yaml.Node, withComments bool, depth int) error {
	type entry struct {
		child  *node
		syntax *yaml.Node
	}
	entries := make(map[string]entry, len(fields))
	add := func(key string) *node {
		if e, ok := entries[key]; ok {
			return e.child
		}
		child := &node{value: fields[key], parent: n, key: key, line: n.line}
		n.children = append(n.children, child)
		return child
	}
	// A key that is merged in with << or spelled another way, as "on" is for "true", is not found here.
	var unplaced comments
	for i := 0; i+1 < len(syntax.Content); i += 2 {
		key, value := syntax.Content[i], syntax.Content[i+1]
		if _, ok := fields[key.Value]; !ok {
			unplaced.add(key)
			unplaced.add(value)
			continue
		}
		child := add(key.Value)
		child.line = b.linesBefore + key.Line
		if withComments {
			child.above, unplaced = joinLines(child.above, unplaced.all()), comments{}
			child.add(key)
		}
		entries[key.Value] = entry{child, value}
	}
	if withComments {
		n.below = joinLines(unplaced.all(), n.below)
	}
	if len(entries) < len(fields) {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			add(key)
		}
	}
	for _, child := range n.children {
		if err := b.fill(child, entries[child.key].syntax, withComments, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *comments) add(syntax *yaml.Node) {
	c.above = joinLines(c.above, syntax.HeadComment)
	c.beside = joinLines(c.beside, syntax.LineComment)
	c.below = joinLines(syntax.FootComment, c.below)
}

func (c comments) all() string { return joinLines(joinLines(c.above, c.beside), c.below) }

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

func (n *node) isMap() bool {
	_, ok := n.value.(map[string]any)
	return ok
}

func (n *node) isList() bool {
	_, ok := n.value.([]any)
	return ok
}

// child returns the node below a path of keys, or nil. The receiver may be nil.
func (n *node) child(path ...string) *node {
	for _, key := range path {
		if n == nil || !n.isMap() {
			return nil
		}
		i := slices.IndexFunc(n.children, func(child *node) bool { return child.key == key })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// text returns the string below a path of keys, or "".
func (n *node) text(path ...string) string {
	if n = n.child(path...); n == nil {
		return ""
	}
	text, _ := n.value.(string)
	return text
}

// omit leaves out the given keys of a map, and then the map itself if they were all it had. The receiver may be nil.
func (n *node) omit(keys ...string) {
	for _, key := range keys {
		if child := n.child(key); child != nil {
			child.omitted = true
			n.omitted = !slices.ContainsFunc(n.children, func(other *node) bool { return !other.omitted })
		}
	}
}

// walk visits n and all below it. Where visit returns false, it goes no deeper.
func (n *node) walk(visit func(*node) bool) {
	if visit(n) {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}

// kept yields n and all below it that is not omitted.
func (n *node) kept() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		more := true
		n.walk(func(n *node) bool {
			more = more && (n.omitted || yield(n))
			return more && !n.omitted
		})
	}
}

// field is the key of the map entry that holds n, directly or through lists.
func (n *node) field() string {
	for n.parent != nil && n.parent.isList() {
		n = n.parent
	}
	return n.key
}

// path returns the form that messages use: spec.ports[0].port.
func (n *node) path() string {
	switch {
	case n.parent == nil:
		return ""
	case n.parent.isList():
		return n.parent.path() + "[" + strconv.Itoa(n.index) + "]"
	case n.key == "" || strings.ContainsAny(n.key, ".[ ") || printable(n.key) != n.key:
		return n.parent.path() + "[" + strconv.Quote(n.key) + "]"
	}
	return strings.TrimPrefix(n.parent.path()+"."+n.key, ".")
}
