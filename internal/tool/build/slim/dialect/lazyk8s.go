package dialect

import (
	"bytes"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
)

// runtimePackage matches this module's packages whose reflection the dialects allow for.
// Package native is not among them: it reads the fields of whatever resource it is given.
var runtimePackage = regexp.MustCompile(`^/(internal/(lazy|sdk|sim|tool)(/.*)?|kubernetes(/impl.*|/all)?|(yaml|helm|kustomize)(/v\d)?|apiextensions|config|kubetest)$`)

func isRuntime(path string) bool {
	rest, isOwn := strings.CutPrefix(path, self.Module)
	return isOwn && runtimePackage.MatchString(rest)
}

func isOurs(input File) bool {
	return strings.HasSuffix(input.Name, self.GeneratedSuffix) && bytes.HasPrefix(input.Text, []byte(self.GeneratedPrefix))
}

// hasKnownFormat reports whether a package is marked with a format that this dialect reads. A later one is left whole.
func hasKnownFormat(files []File) bool {
	return slices.ContainsFunc(files, func(input File) bool {
		return input.Name == self.ModuleFile && isOurs(input) &&
			(bytes.Contains(input.Text, []byte("impl.Format1If")) || bytes.Contains(input.Text, []byte("impl.Format2If")))
	})
}

// readOurs reads a file that lazyk8s generated.
func (f *file) readOurs() {
	f.isGenerated = true
	f.declarations(func(from token.Pos, node ast.Node) bool {
		if variable, ok := node.(*ast.ValueSpec); ok {
			if variable.Names[0].Name != "declarations" || len(variable.Values) != 1 {
				return false
			}
			table, ok := variable.Values[0].(*ast.CompositeLit)
			if ok {
				f.addTable(from, table)
			}
			return ok
		}
		return f.readShared(from, node)
	})
}

// addTable makes a part of each entry in the table of a package's Kinds, Outputs and Inputs.
func (f *file) addTable(from token.Pos, table *ast.CompositeLit) {
	whole := f.add(from, table.End(), index.Part{Label: "declarations", When: index.Any(index.Always)})
	needs := f.uses(index.Needed, table.Type)
	for _, element := range table.Elts {
		key, value := pairOf(element)
		list, isList := value.(*ast.CompositeLit)
		if !isList || !slices.Contains([]string{"Kinds", "Outputs", "Inputs"}, key) {
			needs = append(needs, f.uses(index.Held, element)...)
			continue
		}
		needs = append(needs, f.uses(index.Needed, list.Type)...)
		for _, entry := range list.Elts {
			literal, _ := entry.(*ast.CompositeLit)
			if name, isOutput := literalName(literal); isOutput {
				f.addEntry(entry, f.own(name, index.Needed), index.Needed)
			} else if input, isInput := f.typeName(fieldOf(literal, "Interface"), index.Held); isInput {
				f.addEntry(entry, input, index.Needed)
			} else {
				needs = append(needs, f.addKind(entry, literal)...)
			}
		}
	}
	f.Parts[whole].Needs = needs
}

// addEntry enters an element of a list, with the comma that gofmt puts after it.
func (f *file) addEntry(entry ast.Node, when index.Fact, level index.Level) {
	f.add(entry.Pos(), entry.End()+1, index.Part{Label: "declarations", When: index.Any(when), Needs: f.uses(level, entry)})
}

// addKind returns what a kind always needs. It keeps its place, because constructors find their kind by its index.
func (f *file) addKind(entry ast.Expr, kind *ast.CompositeLit) (needs []index.Fact) {
	resource, isKind := f.typeName(fieldOf(kind, "Resource"), index.Needed)
	if !isKind {
		return f.uses(index.Held, entry)
	}
	for _, element := range kind.Elts {
		switch key, value := pairOf(element); key {
		case "Resource":
			needs = append(needs, resource.At(index.Hollow))
		case "Args":
			part := index.Part{Label: "declarations", When: index.Any(resource), Needs: f.uses(index.Needed, value), Instead: "(*impl.NoState)(nil)"}
			f.add(value.Pos(), value.End(), part)
		case "Plain":
			plain, _ := f.typeName(value, index.Needed)
			f.addEntry(element, plain, index.Needed)
		case "Rules":
			f.addEntry(element, resource, index.Held)
		default:
			needs = append(needs, f.uses(index.Held, element)...)
		}
	}
	f.rule(index.Part{Label: "declarations", When: index.Any(f.flag(observesTokens), f.flag(observesReferences)), Needs: []index.Fact{resource}})
	return needs
}

func pairOf(element ast.Expr) (key string, value ast.Expr) {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		if name, ok := pair.Key.(*ast.Ident); ok {
			return name.Name, pair.Value
		}
	}
	return "", nil
}

// fieldOf returns the value of a struct literal's field, or nil.
func fieldOf(literal *ast.CompositeLit, name string) ast.Expr {
	if literal != nil {
		for _, element := range literal.Elts {
			if key, value := pairOf(element); key == name {
				return value
			}
		}
	}
	return nil
}
