package slim

import (
	"go/ast"
	"iter"
)

// symbols yields the package-level names that a node of a generated file may refer to.
// It yields local names too, which match no declaration.
func (f *generatedFile) symbols(self string, root ast.Node) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		more := true
		var visit func(ast.Node) bool
		visit = func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Ident:
				more = more && yield(symbol{self, node.Name})
			case *ast.SelectorExpr:
				if qualifier, ok := node.X.(*ast.Ident); ok && f.imports[qualifier.Name] != nil {
					more = more && yield(symbol{f.imports[qualifier.Name][0], node.Sel.Name})
				} else {
					ast.Inspect(node.X, visit)
				}
			// The names of fields, methods and keys often equal those of types.
			case *ast.Field:
				ast.Inspect(node.Type, visit)
			case *ast.KeyValueExpr:
				ast.Inspect(node.Value, visit)
			case *ast.FuncDecl:
				ast.Inspect(node.Type, visit)
				if node.Body != nil {
					ast.Inspect(node.Body, visit)
				}
			default:
				return more
			}
			return false
		}
		ast.Inspect(root, visit)
	}
}

// firstName returns the first identifier in an expression: T for *T, (*T)(nil) and T{}.
func firstName(expression ast.Expr) string {
	if expression != nil {
		for node := range ast.Preorder(expression) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}

// field returns the value of a struct literal's field, or nil.
func field(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && firstName(pair.Key) == name {
			return pair.Value
		}
	}
	return nil
}
