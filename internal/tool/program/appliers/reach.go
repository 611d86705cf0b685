package appliers

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
)

var (
	// readsContext matches the members of a context that create nothing, and looksUp the functions of an SDK that take one and create nothing.
	readsContext = regexp.MustCompile(`^(Log|Export|Stack|Project|Organization|DryRun|Context|GetConfig|IsConfigSecret|RootDirectory|Invoke\w*)$`)
	looksUp      = regexp.MustCompile(`^(Get|Lookup)[A-Z]`)
	// registers matches the methods of a context that create, for where its type is not known.
	registers = regexp.MustCompile(`^Register\w*Resource(V\d)?$`)
)

// A reach is all the code that some functions may run.
type reach struct {
	*Source
	nodes []ast.Node
	seen  map[ast.Node]bool
	// mayCreate is set unless that code is known in full, and uses a context only to read.
	mayCreate bool
}

func (s *Source) reach(functions ...ast.Node) *reach {
	r := &reach{Source: s, seen: map[ast.Node]bool{}}
	for _, function := range functions {
		r.run(function)
	}
	return r
}

// run follows a function, or an expression whose value may be called. Nil may be anything.
func (r *reach) run(function ast.Node) {
	if r.mayCreate = r.mayCreate || function == nil; function == nil || r.seen[function] {
		return
	}
	r.seen[function] = true
	switch function := function.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		r.nodes = append(r.nodes, function)
		r.walk(function)
	case *ast.ParenExpr:
		r.run(function.X)
	case *ast.IndexListExpr:
		r.run(function.X)
	case *ast.IndexExpr: // a generic function, or an item of a variable
		r.run(function.X)
	case *ast.Ident, *ast.SelectorExpr:
		for _, object := range r.objects(function.(ast.Expr)) {
			if variable, ok := object.(*types.Var); ok {
				// Only a variable that holds the function itself has all its values in sight.
				r.mayCreate = r.mayCreate || !isFunction(variable.Type()) || r.values[variable] == nil
			} else if method, ok := object.(*types.Func); ok {
				object = method.Origin()
			}
			for _, value := range r.values[object] {
				r.run(value)
			}
		}
		if selector, ok := function.(*ast.SelectorExpr); ok {
			r.selects(selector)
		} else if name := function.(*ast.Ident); r.info.ObjectOf(name) == nil && types.Universe.Lookup(name.Name) == nil {
			r.mayCreate = true // the checker passes over the keys of a literal whose type is not known
		}
	case *ast.ArrayType, *ast.MapType, *ast.InterfaceType, *ast.StarExpr: // a conversion, unless it is a pointer to a function
		r.mayCreate = r.mayCreate || r.info.Types[function.(ast.Expr)].IsValue()
	default:
		r.mayCreate = true
		r.walk(function)
	}
}

// walk follows the code in a node.
func (r *reach) walk(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		expr, _ := node.(ast.Expr)
		if of := r.info.Types[expr]; of.IsType() {
			return false
		} else if r.mayCreate = r.mayCreate || isContext(of.Type); node != root && isFunction(of.Type) {
			r.run(node) // whoever gets it may call it
			return false
		}
		switch node := node.(type) {
		case *ast.FuncLit:
			if node != root {
				r.run(node)
				return false
			}
		case *ast.Ident:
			r.uses(node)
		case *ast.SelectorExpr:
			r.selects(node)
			return false
		case *ast.CallExpr:
			r.calls(node)
			return false
		}
		return true
	})
}

func (r *reach) selects(selector *ast.SelectorExpr) {
	name, p := selector.Sel.Name, r.packageOf(selector)
	r.mayCreate = r.mayCreate || registers.MatchString(name) || p != nil && p.sdk && strings.HasPrefix(name, "New")
	if r.uses(selector.Sel); !readsContext.MatchString(name) || !isContext(r.info.TypeOf(selector.X)) {
		r.walk(selector.X)
	}
}

// uses looks for functions inside a variable. If its type comes from an empty package, they are those that it was made of.
func (r *reach) uses(name *ast.Ident) {
	variable, ok := r.info.Uses[name].(*types.Var)
	if !ok {
		return
	} else if container, ok := variable.Type().Underlying().(interface{ Elem() types.Type }); ok && isFunction(container.Elem()) {
		r.mayCreate = true
	} else if variable.Type() != types.Typ[types.Invalid] {
		return
	}
	for _, value := range r.values[variable] {
		if call, ok := value.(*ast.CallExpr); ok && callback(call) == nil {
			for _, argument := range call.Args {
				if isFunction(r.info.TypeOf(argument)) {
					r.run(argument)
				}
			}
		}
	}
}

func (r *reach) calls(call *ast.CallExpr) {
	r.run(call.Fun)
	if given := callback(call); given != nil {
		r.run(given)
	}
	// A function with source answers for what it does with its arguments.
	of := r.info.Types[call.Fun]
	answers := of.IsValue() && isFunction(of.Type)
	reads := false
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		p := r.packageOf(selector)
		reads = p != nil && (p.ImportPath == self.PulumiPackage+"/config" || p.sdk && looksUp.MatchString(selector.Sel.Name))
	}
	for _, argument := range call.Args {
		given := r.info.TypeOf(argument)
		if _, isCall := argument.(*ast.CallExpr); isFunction(given) {
			r.run(argument)
		} else if isCall || !isContext(given) || !answers && !reads {
			r.walk(argument)
		}
		if given == nil || answers || of.IsBuiltin() || of.IsType() {
			continue
		}
		// Code without source may call an argument's methods, as fmt calls String, but has no context to pass them.
		for selection := range types.NewMethodSet(given).Methods() {
			method := selection.Obj().(*types.Func).Origin()
			if !method.Exported() || slices.ContainsFunc(slices.Collect(method.Signature().Params().Variables()), func(v *types.Var) bool { return isContext(v.Type()) }) {
				continue
			}
			for _, body := range r.values[method] {
				r.run(body)
			}
		}
	}
}

func isFunction(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

func isContext(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	return ok && types.Unalias(pointer.Elem()).String() == self.PulumiPackage+".Context"
}

// callback returns the function that a call gives to ApplyT or its kin, or to an Apply function of package pulumix.
func callback(node ast.Node) ast.Expr {
	if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 {
		function := call.Fun
		switch generic := function.(type) {
		case *ast.IndexExpr:
			function = generic.X
		case *ast.IndexListExpr:
			function = generic.X
		}
		if selector, ok := function.(*ast.SelectorExpr); ok && (strings.HasPrefix(selector.Sel.Name, "ApplyT") ||
			strings.HasPrefix(selector.Sel.Name, "Apply") && types.ExprString(selector.X) == "pulumix") {
			return call.Args[len(call.Args)-1]
		}
	}
	return nil
}
