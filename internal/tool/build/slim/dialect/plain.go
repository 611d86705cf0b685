package dialect

import (
	"bytes"
	"go/ast"
	"go/token"
	"regexp"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
)

// readPlain reads hand-written Go that may lose whole declarations. A type that stays keeps all of its fields and methods.
func (f *file) readPlain() {
	first := len(f.Parts)
	f.declarations(f.addGenericConversion)
	for i := first; i < len(f.Parts); i++ {
		f.Parts[i].Needs = append(f.Parts[i].Needs, index.Linked)
	}
}

// addGenericConversion enters a ToOutput method of one of Pulumi's built-in types, or a check that a type has one.
// Each names an instance of pulumix.Output, which the compiler builds again in every package that can see the type.
func (f *file) addGenericConversion(from token.Pos, node ast.Node) bool {
	var generic ast.Expr
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv != nil && node.Name.Name == "ToOutput" && node.Type.Results.NumFields() == 1 {
			generic = node.Type.Results.List[0].Type
		}
	case *ast.ValueSpec:
		if len(node.Names) == 1 && node.Names[0].Name == "_" && !f.mayHaveEffects(node) {
			generic = node.Type
		}
	}
	name, _ := f.typeName(generic, index.Needed)
	if path, _ := f.Spell(name); f.Path != self.PulumiPackage || path != genericsPackage {
		return false
	}
	f.add(from, node.End(), index.Part{Label: "ToOutput", When: index.Any(f.flag(UsesGenerics)), Needs: f.uses(index.Needed, node), IsSpare: true})
	return true
}

// declarations enters each declaration that special does not. A part starts where the one before it ends,
// so that it takes its comments with it.
func (f *file) declarations(special func(from token.Pos, node ast.Node) bool) {
	from := f.syntax.Name.End()
	enter := func(node, declared ast.Node) {
		if spec, isImport := declared.(*ast.ImportSpec); isImport {
			f.addImport(from, node.End(), spec)
		} else if hasDirective := f.hasDirective(from, node.Pos()); hasDirective || !special(from, declared) {
			f.addDeclaration(from, node.End(), declared, hasDirective)
		}
		from = node.End()
	}
	for _, declaration := range f.syntax.Decls {
		switch group, isGroup := declaration.(*ast.GenDecl); {
		case !isGroup || group.Tok == token.CONST: // a constant may take its value from its place in the group
			enter(declaration, declaration)
		case !group.Lparen.IsValid():
			enter(group, group.Specs[0])
		default:
			from = group.Lparen + 1
			for _, spec := range group.Specs {
				enter(spec, spec)
			}
			from = group.End()
		}
	}
}

var directive = regexp.MustCompile(`(?m)^\s*//go:(\w+)`)

func (f *file) hasDirective(from, to token.Pos) bool {
	comments := f.text[int(from)-f.base : int(to)-f.base]
	if !bytes.Contains(bytes.TrimSuffix(comments, []byte("//go:noinline\n")), []byte("//go:")) {
		return false
	}
	for _, match := range directive.FindAllSubmatch(comments, -1) {
		if name := string(match[1]); name != "noinline" && name != "generate" && name != "fix" {
			return true
		}
	}
	return false
}

// atStartUp is the condition of what stays for its effects.
func (f *file) atStartUp() []index.Condition {
	if f.isGenerated {
		return index.Any(index.Always)
	}
	return index.Any(index.Linked)
}

func (f *file) addImport(from, to token.Pos, spec *ast.ImportSpec) {
	path, qualifier := f.importOf(spec)
	part := index.Part{Import: path, When: index.Any(f.imported(qualifier)), Needs: []index.Fact{f.Fact(path, index.LinkedName, index.Needed)}}
	if part.IsSpare = qualifier != "_"; !part.IsSpare {
		part.When = f.atStartUp()
	}
	f.add(from, to, part)
}

func (f *file) addDeclaration(from, to token.Pos, node ast.Node, stays bool) {
	part := index.Part{Needs: f.uses(index.Needed, node)}
	if f.isGenerated {
		part.Needs = append(f.uses(index.Held, node), f.calls(node)...)
	}
	names := declaredBy(node)
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv != nil {
			receiver, known := f.typeName(node.Recv.List[0].Type, index.Needed)
			_, name := f.Spell(receiver)
			part.Label, part.When, stays = name+"."+node.Name.Name, index.Any(receiver), stays || !known
		} else if node.Name.Name == "init" {
			stays, f.HasStartUp = true, true
		}
	case *ast.ValueSpec:
		if f.mayHaveEffects(node) {
			stays, f.HasStartUp = true, true
		}
	}
	for _, name := range names {
		// A blank declaration with no effect only asks the compiler to check something.
		if name.Name != "_" && name.Name != "init" {
			fact := f.own(name.Name, index.Needed)
			part.When, part.Needs = append(part.When, wanted(fact)...), append(part.Needs, fact)
		}
	}
	if len(names) > 0 {
		part.Label = names[0].Name
	}
	if stays {
		part.When = append(part.When, f.atStartUp()...)
	}
	f.add(from, to, part)
}

func declaredBy(node ast.Node) (names []*ast.Ident) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv == nil {
			return []*ast.Ident{node.Name}
		}
	case *ast.TypeSpec:
		return []*ast.Ident{node.Name}
	case *ast.ValueSpec:
		return node.Names
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			names = append(names, declaredBy(spec)...)
		}
	}
	return names
}

// mayHaveEffects reports whether a variable's value takes a call, other than a conversion to a pointer
// or a call that stays inside a quiet package.
func (f *file) mayHaveEffects(spec *ast.ValueSpec) (may bool) {
	ast.Inspect(spec, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false // if it is called, the call around it has been seen
		case *ast.UnaryExpr:
			may = may || node.Op == token.ARROW
		case *ast.CallExpr:
			may = may || !f.isHarmless(node)
		}
		return !may
	})
	return may
}

func (f *file) isHarmless(call *ast.CallExpr) bool {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		return f.source.IsQuiet
	case *ast.ParenExpr:
		_, isPointer := function.X.(*ast.StarExpr)
		return isPointer && len(call.Args) == 1 && isIdentifier(call.Args[0], "nil")
	case *ast.SelectorExpr:
		if inner, isChained := function.X.(*ast.CallExpr); isChained {
			return f.isHarmless(inner)
		}
		path, name := f.qualified(function)
		imported := f.source.Imports[path]
		return path == "reflect" && name == "TypeOf" || path == "errors" || imported.IsQuiet && !imported.IsStandard
	}
	return false
}

func isIdentifier(expression ast.Expr, name string) bool {
	identifier, ok := expression.(*ast.Ident)
	return ok && identifier.Name == name
}
