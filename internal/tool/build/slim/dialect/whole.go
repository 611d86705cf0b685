package dialect

import (
	"bytes"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// readWhole enters a file that loses nothing, as one part. Unless it is trusted, what it can reach without naming counts too.
func (f *file) readWhole(isTrusted bool) {
	if gocmd.Within(f.Path, self.PulumiModule) {
		part := index.Part{Label: f.name, When: index.Any(index.Linked), Needs: append(f.linknames(), index.Linked)}
		for _, spec := range f.syntax.Imports {
			path, _ := f.importOf(spec)
			part.Needs = append(part.Needs, f.Fact(path, index.LinkedName, index.Needed))
		}
		for _, declaration := range f.syntax.Decls {
			part.Needs = append(part.Needs, f.uses(index.Needed, declaration)...)
			for _, name := range declaredBy(declaration) {
				part.When = append(part.When, index.Condition{f.own(name.Name, index.Needed)})
			}
		}
		f.rule(part)
		return
	}

	var needs []index.Fact
	o := observer{file: f, isTrusted: isTrusted, harmless: map[ast.Node]bool{}}
	for _, declaration := range f.syntax.Decls {
		if f.source.SeesPulumi {
			needs = append(needs, f.uses(index.Held, declaration)...)
		}
		ast.Inspect(declaration, o.visit)
	}
	for _, spec := range f.syntax.Imports {
		if path, _ := f.importOf(spec); path == genericsPackage {
			needs = append(needs, f.Fact(path, index.LinkedName, index.Needed))
		}
	}
	if !isTrusted {
		o.readImports()
	}
	f.rule(index.Part{Label: f.name, When: index.Any(index.Always), Needs: slices.Concat(needs, o.facts, f.linknames())})
}

var linkname = regexp.MustCompile(`(?m)^//go:linkname \S+ (\S*/[^.\s]*)\.[(*]*(\w+)`)

func (f *file) linknames() (facts []index.Fact) {
	if bytes.Contains(f.text, []byte("//go:linkname ")) {
		for _, match := range linkname.FindAllSubmatch(f.text, -1) {
			facts = append(facts, f.Fact(string(match[1]), string(match[2]), index.Held), f.flag(callsMethods))
		}
	}
	return facts
}

// An observer collects the members that a file selects, and what it can see by reflection.
type observer struct {
	*file
	isTrusted bool
	facts     []index.Fact
	// harmless holds the nodes whose surroundings show that they reveal nothing.
	harmless map[ast.Node]bool
}

func (o *observer) raise(flags ...flag) {
	for _, raised := range flags {
		o.facts = append(o.facts, o.flag(raised))
	}
}

// The standard packages that call a value's methods by name.
var methodCallers = []string{"text/template", "html/template", "net/rpc"}

func (o *observer) readImports() {
	for _, spec := range o.syntax.Imports {
		path, qualifier := o.importOf(spec)
		if !o.source.Imports[path].IsStandard && !slices.Contains(o.HandsTo, path) {
			o.HandsTo = append(o.HandsTo, path)
		}
		switch {
		case qualifier == "_":
		case slices.Contains(methodCallers, path):
			o.raise(readsFields, extractsValues, callsMethods)
		case path == "reflect" && qualifier == ".":
			o.raise(readsFields, extractsValues, liftsValues, listsMethods)
		case path == self.PulumiPackage && qualifier == ".":
			o.raise(liftsValues, getsReferences)
		case o.source.Imports[path].Reflects:
			o.raise(readsFields)
		}
	}
}

func (o *observer) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.InterfaceType:
		o.facts = append(o.facts, o.interfaceMethods(node)...)
	case *ast.SelectorExpr:
		o.readSelector(node)
	}
	if o.isTrusted {
		return true
	}
	switch node := node.(type) {
	case *ast.BasicLit:
		// Other verbs print a resource as a row of addresses, which differ from run to run anyway.
		if node.Kind == token.STRING && (strings.Contains(node.Value, "%+v") || strings.Contains(node.Value, "%#v")) {
			o.raise(readsFields)
		}
	case *ast.BinaryExpr: // NumMethod() == 0 is how decoders find an empty interface
		if call, ok := node.X.(*ast.CallExpr); ok {
			if zero, ok := node.Y.(*ast.BasicLit); ok && zero.Value == "0" && calleeName(call) == "NumMethod" {
				o.harmless[call.Fun] = true
			}
		}
	case *ast.TypeAssertExpr: // ToSecret(x).(pulumi.StringOutput) can be given nothing but a string
		if call, ok := node.X.(*ast.CallExpr); ok && node.Type != nil {
			if name := o.fromPulumi(node.Type); strings.HasSuffix(name, "Output") && name != "AnyOutput" && name != "Output" {
				o.harmless[call.Fun] = isLift(o.fromPulumi(call.Fun))
			}
		}
	case *ast.CompositeLit: // ChartArgs{Values: pulumi.ToMap(v)} is only sent
		if _, name := o.qualified(node.Type); strings.HasSuffix(name, "Args") {
			for _, element := range node.Elts {
				if _, value := pairOf(element); value != nil {
					if call, ok := value.(*ast.CallExpr); ok && liftsElements(o.fromPulumi(call.Fun)) {
						o.harmless[call.Fun] = true
					}
				}
			}
		}
	case *ast.CallExpr:
		o.readCall(node)
	}
	return true
}

func calleeName(call *ast.CallExpr) string {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}

// mayReflect reports whether the file's package could have a reflect.Type or a reflect.Value.
func (o *observer) mayReflect() bool {
	return o.source.SeesPulumi || o.source.Imports["reflect"].IsStandard
}

func (o *observer) readCall(call *ast.CallExpr) {
	if path, _ := o.qualified(call.Fun); path != "" {
		return
	}
	switch name := calleeName(call); {
	case name == "Export" && len(call.Args) == 2: // an Output is sent the same way, whatever its type
		if lifted, ok := call.Args[1].(*ast.CallExpr); ok && isLift(o.fromPulumi(lifted.Fun)) {
			o.harmless[lifted.Fun] = true
		}
	case name == "MethodByName" && len(call.Args) == 1:
		if literal, ok := call.Args[0].(*ast.BasicLit); ok {
			method, _ := strconv.Unquote(literal.Value)
			o.harmless[call.Fun], o.facts = true, append(o.facts, o.member(method, index.Called))
		}
	case !o.mayReflect():
	// As fields, these two are common and mean something else.
	case name == "Method" && len(call.Args) == 1, name == "Methods" && len(call.Args) == 0:
		o.raise(listsMethods)
	case strings.HasPrefix(name, "Field") || name == "NumField":
		o.raise(readsFields)
	}
}

func (o *observer) readSelector(selector *ast.SelectorExpr) {
	path, _ := o.qualified(selector)
	name := selector.Sel.Name
	if path == "" && o.source.SeesPulumi {
		o.facts = append(o.facts, o.member(name, index.Called))
		if !o.isTrusted {
			o.facts = append(o.facts, o.member(name, index.Selected))
		}
	}
	switch {
	case o.harmless[selector]:
	case o.source.SeesPulumi && returnsReferences(name):
		o.raise(getsReferences)
	case o.isTrusted:
	case path == "" && (name == "MethodByName" || name == "NumMethod"):
		o.raise(listsMethods)
	case path == "" && o.source.SeesPulumi && returnsAnything(name):
		o.raise(getsReferences)
	case path == self.PulumiPackage && isLift(name):
		o.raise(liftsValues)
	case path == self.PulumiPackage && strings.HasPrefix(name, "JSONMarshal"):
		o.raise(readsFields)
	case path != "reflect" || name == "Type" || name == "TypeOf" || name == "TypeFor": // every Input type uses these
	case name == "MakeFunc": // ApplyT picks an Output by the function's result
		o.raise(readsFields, extractsValues, liftsValues)
	default:
		o.raise(readsFields, extractsValues)
	}
}

// isLift reports whether a function of Pulumi's returns the Output that is registered for its argument's type.
func isLift(function string) bool {
	return strings.HasPrefix(function, "ToOutput") || strings.HasPrefix(function, "ToSecret") || liftsElements(function)
}

func liftsElements(function string) bool {
	return strings.HasPrefix(function, "ToMap") || strings.HasPrefix(function, "ToArray")
}

// returnsReferences reports whether a function of Pulumi's is answered by another program, which may hand out its own resources.
func returnsReferences(function string) bool {
	return strings.HasSuffix(function, "RemoteComponentResource") || strings.HasSuffix(function, "StackReference") ||
		function == "Call" || strings.HasPrefix(function, "CallPackage")
}

// returnsAnything reports whether a method of pulumi.Context decodes its answer into a type that its caller chose.
func returnsAnything(method string) bool {
	return strings.HasPrefix(method, "Invoke") || strings.HasSuffix(method, "Resource") && strings.HasPrefix(method, "Read") ||
		method == "RegisterResource" || method == "RegisterPackageResource"
}
