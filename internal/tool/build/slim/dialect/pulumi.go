package dialect

import (
	"bytes"
	"go/ast"
	"go/token"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
)

// isPulumis reports whether Pulumi's generator wrote a file. The tool's name varies, but every version has warned in these words.
func isPulumis(text []byte) bool {
	header, _, _ := bytes.Cut(text, []byte("\npackage "))
	return !bytes.HasPrefix(text, []byte("package ")) && bytes.Contains(header, []byte("Do not edit by hand unless you're certain"))
}

// readPulumis reads a file of any SDK that Pulumi's generator made.
func (f *file) readPulumis() {
	f.isGenerated = true
	f.declarations(func(from token.Pos, node ast.Node) bool {
		if function, ok := node.(*ast.FuncDecl); ok && function.Body != nil {
			if function.Name.Name == "init" && function.Recv == nil {
				f.addInit(from, function)
				return true
			}
			if f.addDispatch(from, function) {
				return true
			}
		}
		return f.readShared(from, node)
	})
}

// addInit makes a part of each registration, which stays exactly when Pulumi could look for it.
func (f *file) addInit(from token.Pos, function *ast.FuncDecl) {
	whole := f.add(from, function.End(), index.Part{Label: "init"})
	exists := f.own(f.name+" has an init", index.Needed)
	f.Parts[whole].When = index.Any(exists)
	for _, statement := range function.Body.List {
		part := index.Part{Label: "init", When: index.Any(f.registered(statement))}
		if part.When[0][0] == index.Always {
			part.Needs = append(f.uses(index.Held, statement), f.calls(statement)...)
		} else {
			part.Needs = f.uses(index.Needed, statement)
		}
		part.Needs = append(part.Needs, exists)
		f.add(statement.Pos(), statement.End(), part)
	}
}

// registered returns the fact that calls for a registration, or Always for another statement.
func (f *file) registered(statement ast.Stmt) (fact index.Fact) {
	expression, _ := statement.(*ast.ExprStmt)
	if expression == nil {
		return index.Always
	}
	call, _ := expression.X.(*ast.CallExpr)
	if call == nil || len(call.Args) == 0 {
		return index.Always
	}
	switch literal, isLiteral := call.Args[0].(*ast.CompositeLit); f.fromPulumi(call.Fun) {
	case "RegisterOutputType":
		if name, isLocal := literalName(literal); isLiteral && isLocal {
			return f.own(name, index.Needed)
		}
	case "RegisterInputType":
		if types := f.declaredTypes(call.Args[0], index.Held); len(types) == 1 {
			return types[0]
		}
	}
	return index.Always
}

func literalName(literal *ast.CompositeLit) (string, bool) {
	if literal != nil && len(literal.Elts) == 0 {
		if name, ok := literal.Type.(*ast.Ident); ok {
			return name.Name, true
		}
	}
	return "", false
}

// addDispatch enters a function that makes a resource of the type that a token names: a module's Construct,
// or the Kubernetes SDK's reader of manifests. Every case stays, with a type of the right name.
func (f *file) addDispatch(from token.Pos, function *ast.FuncDecl) bool {
	var types []ast.Node
	for _, statement := range function.Body.List {
		if choice, ok := statement.(*ast.SwitchStmt); ok {
			for _, clause := range choice.Body.List {
				if made := madeIn(clause.(*ast.CaseClause)); made != nil {
					types = append(types, made)
				}
			}
		}
	}
	if len(types) == 0 {
		return false
	}
	// The engine calls Construct only for a reference. Any other such function hands its resources to the program.
	owner, observed := f.own(function.Name.Name, index.Needed), f.flag(observesResources)
	if function.Recv != nil {
		owner, _ = f.typeName(function.Recv.List[0].Type, index.Needed)
		if function.Name.Name == "Construct" {
			observed = f.flag(observesReferences)
		}
	}
	part := index.Part{Label: function.Name.Name, When: wanted(owner), Needs: append(f.uses(index.Held, function, types...), f.calls(function)...)}
	whole := index.Part{Label: function.Name.Name, When: []index.Condition{{owner, observed}}}
	part.Needs = append(part.Needs, owner)
	for _, made := range types {
		part.Needs, whole.Needs = append(part.Needs, f.uses(index.Hollow, made)...), append(whole.Needs, f.uses(index.Needed, made)...)
	}
	f.add(from, function.End(), part)
	f.rule(whole)
	return true
}

// madeIn returns T from a case for one token that starts with "r = &T{}" or "var r T".
func madeIn(clause *ast.CaseClause) ast.Node {
	if len(clause.List) != 1 || len(clause.Body) == 0 {
		return nil
	}
	if text, ok := clause.List[0].(*ast.BasicLit); !ok || text.Kind != token.STRING {
		return nil
	}
	switch first := clause.Body[0].(type) {
	case *ast.AssignStmt:
		if address, ok := first.Rhs[0].(*ast.UnaryExpr); ok && address.Op == token.AND {
			if literal, ok := address.X.(*ast.CompositeLit); ok && len(literal.Elts) == 0 {
				return literal.Type
			}
		}
	case *ast.DeclStmt:
		if specs := first.Decl.(*ast.GenDecl).Specs; len(specs) == 1 {
			if variable, ok := specs[0].(*ast.ValueSpec); ok && variable.Values == nil {
				return variable.Type
			}
		}
	}
	return nil
}
