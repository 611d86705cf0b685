package dialect

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim/index"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// This file reads the types that Pulumi's runtime asks of every SDK, whichever generator wrote them.
// Three things may be left out of a type that stays, and each is invisible to a program that it is left out of:
//
//   - An Output's accessor or a resource's method, if no code selects its name and no reflection calls methods.
//   - The methods of an Input interface that only a field mentions, if nothing that stays could implement it.
//   - The fields of a resource that only a type token leads to, if no reflection can be handed such a resource.

// readShared enters a type or a method. It reports false for anything else.
func (f *file) readShared(from token.Pos, node ast.Node) bool {
	switch node := node.(type) {
	case *ast.TypeSpec:
		f.addType(from, node)
		return true
	case *ast.FuncDecl:
		return node.Recv != nil && node.Body != nil && f.addMethod(from, node)
	}
	return false
}

func (f *file) addType(from token.Pos, spec *ast.TypeSpec) {
	name := f.own(spec.Name.Name, index.Needed)
	whole := index.Part{Label: spec.Name.Name, When: wanted(name), Needs: append(f.uses(index.Shape, spec), name)}
	fields, _ := spec.Type.(*ast.StructType)
	methods, _ := spec.Type.(*ast.InterfaceType)
	switch first := f.firstEmbedded(fields); {
	case first == "OutputState":
		f.outputs[spec.Name.Name], whole.IsOutput = true, true
		f.add(from, spec.End(), whole)
	case first == "CustomResourceState" || first == "ResourceState":
		f.addResource(from, spec, fields, whole, first == "ResourceState")
	case first == "ProviderResourceState":
		f.resources[spec.Name.Name] = false
		f.add(from, spec.End(), whole)
	case methods == nil || !f.addInput(from, spec, methods, whole):
		f.add(from, spec.End(), whole)
	}

	if fields == nil {
		inner := f.declaredTypes(spec.Type, index.Held)
		if methods == nil && len(inner) > 0 {
			f.rule(index.Part{Label: spec.Name.Name, When: []index.Condition{{name.At(index.Held)}, {name, f.flag(holdsAll)}}, Needs: inner})
		}
		return
	}
	refers := index.Part{Label: spec.Name.Name, Needs: []index.Fact{name.At(index.Refers), name.At(index.Contains)}}
	for _, field := range fields.Fields.List {
		types := f.declaredTypes(field.Type, index.Held)
		for _, inner := range types {
			refers.When = append(refers.When, index.Condition{inner.At(index.Refers)})
		}
		f.addField(spec.Name.Name, field, types)
	}
	if len(refers.When) > 0 {
		f.rule(refers)
	}
}

// firstEmbedded returns the name of Pulumi's type that a struct starts with, or "".
func (f *file) firstEmbedded(fields *ast.StructType) string {
	if fields == nil || len(fields.Fields.List) == 0 || fields.Fields.List[0].Names != nil {
		return ""
	}
	embedded := fields.Fields.List[0].Type
	if pointer, ok := embedded.(*ast.StarExpr); ok {
		embedded = pointer.X
	}
	return f.fromPulumi(embedded)
}

// declaredTypes returns a fact for each exported type of an SDK that an expression mentions.
func (f *file) declaredTypes(expression ast.Node, level index.Level) []index.Fact {
	return slices.DeleteFunc(f.uses(level, expression), func(fact index.Fact) bool {
		path, name := f.Spell(fact)
		return fact.Level() != level || !token.IsExported(name) || gocmd.Within(path, self.PulumiModule)
	})
}

// addField says what a program holds once it has selected a field.
func (f *file) addField(owner string, field *ast.Field, needs []index.Fact) {
	if f.isUntyped(field.Type) {
		needs = append(needs, f.flag(getsReferences))
	}
	if len(needs) == 0 {
		return
	}
	whole := f.own(owner, index.Needed)
	part := index.Part{Label: owner, When: []index.Condition{{whole, f.flag(holdsAll)}}, Needs: needs}
	if field.Names == nil {
		part.When = index.Any(whole)
	}
	for _, name := range field.Names {
		part.Label, part.When = owner+"."+name.Name, append(part.When, index.Condition{whole, f.member(name.Name, index.Selected)})
	}
	f.rule(part)
}

var untypedOutput = regexp.MustCompile(`^(Resource(Array)?(Output)?|(Any|Array|Map)+Output)$`)

// isUntyped reports whether an output of a type can hold a resource of any kind.
func (f *file) isUntyped(expression ast.Expr) (found bool) {
	ast.Inspect(expression, func(node ast.Node) bool {
		name := f.fromPulumi(node)
		switch node := node.(type) {
		case *ast.InterfaceType:
			found = true
		case *ast.Ident:
			found = found || node.Name == "any"
		case *ast.SelectorExpr:
			found = found || name != "" && strings.Contains("AMR", name[:1]) && untypedOutput.MatchString(name)
		}
		return !found && name == ""
	})
	return found
}

func (f *file) addResource(from token.Pos, spec *ast.TypeSpec, fields *ast.StructType, whole index.Part, isComponent bool) {
	name, state := f.own(spec.Name.Name, index.Needed), fields.Fields.List[0]
	f.resources[spec.Name.Name] = true
	f.add(from, spec.End(), index.Part{Label: whole.Label, When: wanted(name), Needs: f.uses(index.Needed, state)})
	// Decoding a field that refers to another resource sends a request for that one.
	whole.When = append(index.Any(name, name.At(index.Shape), name.At(index.Held)), index.Condition{name.At(index.Hollow), name.At(index.Contains)})
	if isComponent {
		whole.When = append(whole.When, index.Condition{name.At(index.Hollow), f.flag(getsReferences)})
	}
	whole.Label = "the fields of " + whole.Label
	f.add(state.End(), fields.Fields.Closing, whole)
	f.rule(index.Part{Label: spec.Name.Name, When: index.Any(f.flag(getsReferences)), Needs: []index.Fact{name.At(index.Refers)}})
}

// addInput enters an interface that embeds pulumi.Input and converts to one Output type. Whatever implements it has
// a method that names that Output, so until the Output stays, a method that nothing has can stand for the real ones.
func (f *file) addInput(from token.Pos, spec *ast.TypeSpec, methods *ast.InterfaceType, whole index.Part) bool {
	list := methods.Methods.List
	if len(list) < 2 || f.fromPulumi(list[0].Type) != "Input" || len(list[1].Names) != 1 {
		return false
	}
	signature, _ := list[1].Type.(*ast.FuncType)
	if signature == nil || signature.Results.NumFields() != 1 {
		return false
	}
	result, isLocal := signature.Results.List[0].Type.(*ast.Ident)
	if !isLocal {
		return false
	}
	name := f.own(spec.Name.Name, index.Needed)
	shape := name.At(index.Shape)
	f.add(from, spec.End(), index.Part{Label: whole.Label, When: wanted(name), Needs: f.uses(index.Needed, list[0])})
	whole.When = append(index.Any(name, name.At(index.Held), name.At(index.Hollow)), index.Condition{shape, f.own(result.Name, index.Needed)})
	for _, method := range list[1:] {
		for _, called := range method.Names {
			whole.When = append(whole.When, index.Condition{shape, f.member(called.Name, index.Called)})
		}
	}
	// With the real method's name, the compiler refuses a wrong value in the same words.
	whole.Label, whole.Instead = "the methods of "+whole.Label, "; "+list[1].Names[0].Name+"()"
	f.add(list[0].End(), methods.Methods.Closing, whole)
	return true
}

// A method waits for the end of the package, since its receiver may be declared in a later file.
type method struct {
	part           int
	receiver, name string
	// isAccessor is true if it returns an Output, and callsProvider if it is a method of a resource in its schema.
	isAccessor, callsProvider bool
	// body holds the names in the body, as needed. element is the type that an ElementType method returns, if that is plain to see.
	body    []index.Fact
	element index.Fact
}

func (f *file) addMethod(from token.Pos, function *ast.FuncDecl) bool {
	receiver, known := f.typeName(function.Recv.List[0].Type, index.Needed)
	if !known {
		return false
	}
	m := method{name: function.Name.Name, body: f.uses(index.Needed, function.Body)}
	_, m.receiver = f.Spell(receiver)
	needs := f.uses(index.Held, function.Type)
	if m.name == "ElementType" {
		m.element = f.elementOf(function.Body)
	} else {
		needs = append(needs, f.calls(function.Body)...)
	}
	// Pulumi finds the conversions, such as ToStringPtrOutput, by their names.
	if isConversion := strings.HasPrefix(m.name, "To") && strings.Contains(m.name, "Output"); !isConversion && function.Type.Results.NumFields() == 1 {
		result, _ := f.typeName(function.Type.Results.List[0].Type, index.Needed)
		_, resultName := f.Spell(result)
		m.isAccessor = strings.HasSuffix(resultName, "Output")
	}
	m.callsProvider = f.takesContext(function.Type) && token.IsExported(m.name)
	m.part = f.add(from, function.End(), index.Part{Label: m.receiver + "." + m.name, When: index.Any(receiver), Needs: needs})
	f.methods = append(f.methods, m)
	return true
}

// takesContext reports whether a function's first parameter could be a *pulumi.Context, as that of a resource's method is.
func (f *file) takesContext(signature *ast.FuncType) bool {
	if len(signature.Params.List) == 0 {
		return false
	}
	first, _ := f.typeName(signature.Params.List[0].Type, index.Needed)
	path, name := f.Spell(first)
	// Other code may write it with an alias or a type parameter.
	return path == self.PulumiPackage && name == "Context" || !f.isGenerated && f.source.SeesPulumi && path == f.Path
}

// elementOf finds T in a body such as "return reflect.TypeOf((*[]T)(nil)).Elem()". It returns Always for a type of no SDK.
func (f *file) elementOf(body *ast.BlockStmt) (element index.Fact) {
	ast.Inspect(body, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 && isIdentifier(call.Args[0], "nil") {
			fact, _ := f.typeName(call.Fun, index.Held)
			if path, name := f.Spell(fact); !gocmd.Within(path, self.PulumiModule) && !slices.Contains([]string{"", "string", "int", "bool", "float64", "any"}, name) {
				element = fact
			}
		}
		return element == index.Always
	})
	return element
}

func (r *reader) finishMethods() {
	for _, m := range r.methods {
		receiver, part := r.own(m.receiver, index.Needed), &r.Parts[m.part]
		isOutput, isElementType := r.outputs[m.receiver], m.name == "ElementType"
		canBeHollow, isResource := r.resources[m.receiver]
		switch {
		case isOutput && m.isAccessor, isResource && m.callsProvider:
			part.When = []index.Condition{{receiver, r.member(m.name, index.Called)}, {receiver, r.flag(keepsAccessors)}}
		case m.name == "ToOutput": // an SDK that only offers the generic conversions must not call for Pulumi's
			part.When = []index.Condition{{receiver, r.flag(UsesGenerics)}}
		case isElementType && canBeHollow:
			part.When = wanted(receiver)
			m.body = slices.DeleteFunc(m.body, func(fact index.Fact) bool { return fact == receiver })
		case isElementType && !isOutput && m.element != index.Always:
			m.body = append(m.body, m.element) // pulumi.ToOutput of an input looks for its element's Output
		}
		part.Needs = append(part.Needs, m.body...)
		slices.Sort(part.Needs)
		part.Needs = slices.Compact(part.Needs)
		if isOutput && isElementType {
			// Pulumi picks the Output for a value by the value's type.
			r.rule(index.Part{Label: m.receiver, When: index.Any(m.element), Needs: []index.Fact{receiver}})
			if m.element != index.Always {
				r.rule(index.Part{Label: m.receiver, When: index.Any(m.element.At(index.Refers)), Needs: []index.Fact{receiver.At(index.Refers)}})
			}
		}
	}
}

// calls returns the facts that come of the methods which generated code calls or asks for.
func (f *file) calls(root ast.Node) (facts []index.Fact) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if selector, ok := node.Fun.(*ast.SelectorExpr); ok {
				if path, _ := f.qualified(selector); path == "" {
					facts = append(facts, f.member(selector.Sel.Name, index.Called))
				}
				if returnsReferences(selector.Sel.Name) {
					facts = append(facts, f.flag(getsReferences))
				}
			}
		case *ast.InterfaceType:
			facts = append(facts, f.interfaceMethods(node)...)
		}
		return true
	})
	return facts
}

// interfaceMethods returns the facts about an interface's methods that an accessor or a resource's method could be.
func (f *file) interfaceMethods(methods *ast.InterfaceType) (facts []index.Fact) {
	for _, method := range methods.Methods.List {
		signature, _ := method.Type.(*ast.FuncType)
		if signature == nil {
			continue
		}
		if f.takesContext(signature) {
			facts = append(facts, f.member(method.Names[0].Name, index.Called))
		}
		if signature.Results.NumFields() != 1 {
			continue
		}
		switch result := signature.Results.List[0].Type; result.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr, *ast.ParenExpr:
			if !isIdentifier(result, "string") && !isIdentifier(result, "bool") && !isIdentifier(result, "int") && !isIdentifier(result, "error") {
				facts = append(facts, f.member(method.Names[0].Name, index.Called))
			}
		}
	}
	return facts
}
