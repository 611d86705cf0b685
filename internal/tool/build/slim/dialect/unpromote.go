package dialect

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
)

// StatePackage declares OutputState, which every Output type embeds.
const StatePackage = self.PulumiModule + "/go/internal"

// Unpromote returns the files of [StatePackage] that change when the unexported methods of OutputState become functions.
//
// The compiler writes two wrappers for each promoted method of each Output type, in every package that can see the type,
// and 11 of the 14 methods are unexported. No other package can call those, and reflection does not list them.
func Unpromote(files []File) (changed []File) {
	positions := token.NewFileSet()
	var trees []*ast.File
	for _, file := range files {
		tree, err := parser.ParseFile(positions, file.Name, file.Text, parser.SkipObjectResolution)
		if err != nil {
			return nil
		}
		trees = append(trees, tree)
	}
	methods := onlyCalled(trees)
	for i, tree := range trees {
		var edits []edit
		ast.Inspect(tree, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if methods[node.Name.Name] && isStateMethod(node) {
					edits = append(edits, asFunction(node.Recv.Opening, node.Recv.Opening+1, node.Recv.Closing, node.Name, node.Type.Params.Opening)...)
				}
			case *ast.CallExpr:
				if selector, ok := node.Fun.(*ast.SelectorExpr); ok && methods[selector.Sel.Name] {
					edits = append(edits, asFunction(selector.Pos(), selector.Pos(), selector.X.End(), selector.Sel, node.Lparen)...)
				}
			}
			return true
		})
		if edits != nil {
			changed = append(changed, File{files[i].Name, applied(edits, files[i].Text, positions.File(tree.Pos()))})
		}
	}
	return changed
}

func isStateMethod(function *ast.FuncDecl) bool {
	if function.Recv == nil || len(function.Recv.List[0].Names) != 1 || function.Name.IsExported() {
		return false
	}
	for _, parameter := range function.Type.Params.List {
		if parameter.Names == nil {
			return false
		}
	}
	pointer, ok := function.Recv.List[0].Type.(*ast.StarExpr)
	return ok && isIdentifier(pointer.X, "OutputState")
}

// onlyCalled returns the methods of OutputState whose names mean nothing else after a dot, and are never used but in a call.
func onlyCalled(trees []*ast.File) map[string]bool {
	methods, others, called := map[string]bool{}, map[string]bool{}, map[ast.Expr]bool{}
	for _, tree := range trees {
		ast.Inspect(tree, func(node ast.Node) bool {
			var members *ast.FieldList
			switch node := node.(type) {
			case *ast.FuncDecl:
				if isStateMethod(node) {
					methods[node.Name.Name] = true
				} else if node.Recv != nil {
					others[node.Name.Name] = true
				}
			case *ast.CallExpr:
				called[node.Fun] = true
			case *ast.SelectorExpr:
				others[node.Sel.Name] = others[node.Sel.Name] || !called[node]
			case *ast.StructType:
				members = node.Fields
			case *ast.InterfaceType:
				members = node.Methods
			}
			if members != nil {
				for _, member := range members.List {
					for _, name := range member.Names {
						others[name.Name] = true
					}
				}
			}
			return true
		})
	}
	for name, isOther := range others {
		methods[name] = methods[name] && !isOther
	}
	return methods
}

type edit struct {
	from, to token.Pos
	text     string
}

// asFunction turns "RECEIVER.name(" into "state_name(RECEIVER, ". The receiver lies between from and to.
func asFunction(start, from, to token.Pos, name *ast.Ident, parenthesis token.Pos) []edit {
	return []edit{{start, from, "state_" + name.Name + "("}, {to, parenthesis + 1, ", "}}
}

// applied keeps every line where it was. Edits at one place stay in their order, so an outer call comes first.
func applied(edits []edit, text []byte, file *token.File) (result []byte) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	done := 0
	for _, e := range edits {
		from, to := file.Offset(e.from), file.Offset(e.to)
		result = append(append(result, text[done:from]...), e.text...)
		result = append(result, bytes.Repeat([]byte{'\n'}, bytes.Count(text[from:to], []byte{'\n'}))...)
		done = to
	}
	return append(result, text[done:]...)
}
