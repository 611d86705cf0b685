package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// A lineFinder moves an object's position to the line of one of its fields. It reads only the files that have findings.
type lineFinder struct {
	texts map[string][]byte
	files map[string]func(line int, at path) int
}

// find returns the line of the innermost part of a path that is written out at the object's position.
func (l *lineFinder) find(object manifest.Position, at path) manifest.Position {
	if object.Line == 0 || len(at) == 0 {
		return object
	}
	if l.files == nil {
		l.files = map[string]func(int, path) int{}
	}
	if l.files[object.Source] == nil {
		text, ok := l.texts[object.Source]
		if info, err := os.Stat(object.Source); !ok && err == nil && info.Mode().IsRegular() {
			text, _ = os.ReadFile(object.Source) // without the text, the object's own line will do
		}
		if strings.HasSuffix(object.Source, ".go") {
			l.files[object.Source] = goLines(text)
		} else {
			l.files[object.Source] = yamlLines(text)
		}
	}
	object.Line = l.files[object.Source](object.Line, at)
	return object
}

func yamlLines(text []byte) func(int, path) int {
	index, keys := manifest.NewIndex(text), yamlKeys{}
	return func(line int, at path) int {
		n, linesBefore := index.Object(line)
		for _, s := range at {
			var label *yaml.Node
			if label, n = keys.child(n, s); n == nil {
				break
			}
			line = linesBefore + label.Line
		}
		return line
	}
}

// yamlKeys holds the place of each key, for the maps that have been looked into.
type yamlKeys map[*yaml.Node]map[string]int

// child returns a field's key and value, or an item twice.
func (keys yamlKeys) child(n *yaml.Node, s step) (label, child *yaml.Node) {
	if n != nil && n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	switch {
	case n == nil:
	case n.Kind == yaml.SequenceNode && 0 <= s.index && s.index < len(n.Content):
		return n.Content[s.index], n.Content[s.index]
	case n.Kind == yaml.MappingNode && s.index < 0:
		if keys[n] == nil {
			keys[n] = make(map[string]int, len(n.Content)/2)
			for i := 0; i+1 < len(n.Content); i += 2 { // the last of a repeated key wins
				keys[n][n.Content[i].Value] = i
			}
		}
		if i, ok := keys[n][s.key]; ok {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}

// goLines follows a path through the composite literals in the arguments of a resource's constructor.
func goLines(text []byte) func(int, path) int {
	positions := token.NewFileSet()
	calls := map[int][]*ast.CallExpr{}
	if file, err := parser.ParseFile(positions, "", text, parser.SkipObjectResolution); err == nil {
		for n := range ast.Preorder(file) {
			if call, ok := n.(*ast.CallExpr); ok {
				line := positions.Position(call.Lparen).Line
				calls[line] = append(calls[line], call)
			}
		}
	}
	return func(line int, at path) int {
		for _, call := range calls[line] {
			for _, argument := range call.Args {
				if found := goField(argument, at); found != nil {
					return positions.Position(found.Pos()).Line
				}
			}
		}
		return line
	}
}

// goField returns the innermost part of a path that a literal spells out, or nil if it lacks even the first step.
func goField(e ast.Expr, at path) ast.Node {
	if address, ok := e.(*ast.UnaryExpr); ok {
		e = address.X
	}
	literal, ok := e.(*ast.CompositeLit)
	if !ok || len(at) == 0 {
		return nil
	}
	for i, element := range literal.Elts {
		inner, matches := element, i == at[0].index
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			inner, matches = pair.Value, at[0].index < 0 && namesKey(pair.Key, at[0].key)
			if namesKey(pair.Key, "OtherFields") { // where an untyped custom resource has its spec
				if found := goField(inner, at); found != nil {
					return found
				}
			}
		}
		if !matches {
			continue
		}
		if found := goField(inner, at[1:]); found != nil {
			return found
		}
		return element
	}
	return nil
}

// namesKey reports whether a struct's field name or a map's literal key stands for a key in JSON.
func namesKey(e ast.Expr, key string) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return strings.EqualFold(e.Name, key)
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return err == nil && text == key
	}
	return false
}
