package samples

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A shape is a Go type as it looks on the wire, where pointers and Outputs do not show.
type shape struct {
	kind   kind
	item   *shape  // of a list or a dictionary
	fields []field // of an object or a resource
	token  string  // of a resource, if it is known
	custom bool    // the resource has an ID
}

type field struct {
	name  string
	shape *shape
}

type kind int

const (
	opaque kind = iota // an asset, or a type that was not understood: no value is made up
	anything
	text
	number
	boolean
	list
	dictionary
	object
	resource
)

var predeclared = map[string]kind{"any": anything, "string": text, "int": number, "float64": number, "bool": boolean}

// ofToken returns the shape of a resource's outputs, or of the result of a function or a method.
func (s *Source) ofToken(token string) *shape {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byToken[token] == nil {
		s.byToken[token] = s.findToken(token)
	}
	return s.byToken[token]
}

func (s *Source) findToken(token string) *shape {
	var target ast.Expr
	if _, f := find(s.files, strconv.Quote(token), func(function *ast.FuncDecl) (fits bool) {
		var sent string
		sent, target = request(function)
		return sent == token
	}); f != nil {
		return s.ofExpression(f, target)
	}
	// lazyk8s's own format has a table of kinds.
	if _, f := find(s.files, strconv.Quote(token), func(kind *ast.CompositeLit) bool {
		target = entry(kind, "Resource")
		return target != nil && types.ExprString(entry(kind, "Token")) == strconv.Quote(token)
	}); f != nil {
		if conversion, ok := target.(*ast.CallExpr); ok {
			return s.ofExpression(f, conversion.Fun)
		}
	}
	return new(shape)
}

func entry(literal *ast.CompositeLit, key string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == key {
			return pair.Value
		}
	}
	return nil
}

// request returns the token that a generated function sends, and the type that it decodes the answer into.
func request(function *ast.FuncDecl) (token string, target ast.Expr) {
	variables := map[string]ast.Expr{}
	for node := range ast.Preorder(function) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			variables["&"+spec.Names[0].Name] = spec.Type
		}
		call, ok := node.(*ast.CallExpr)
		if !ok || !slices.ContainsFunc([]string{"ctx.Register", "ctx.Invoke", "ctx.Call", ".CallPlain"}, func(name string) bool {
			selector, ok := call.Fun.(*ast.SelectorExpr)
			return ok && strings.Contains(types.ExprString(selector), name)
		}) {
			continue
		}
		token = ""
		for _, argument := range call.Args {
			switch argument := argument.(type) {
			case *ast.BasicLit:
				if token == "" {
					token, _ = strconv.Unquote(argument.Value)
				}
			case *ast.CompositeLit:
				target = argument.Type
			case *ast.UnaryExpr:
				target = variables[types.ExprString(argument)]
			}
		}
		if token != "" && target != nil {
			return token, target
		}
	}
	return "", nil
}

func (s *Source) ofExpression(f *file, expression ast.Expr) *shape {
	switch e := expression.(type) {
	case *ast.Ident:
		if kind, ok := predeclared[e.Name]; ok {
			return &shape{kind: kind}
		}
		return s.ofName(f.pkg, e.Name)
	case *ast.SelectorExpr:
		if p := s.imported(f, types.ExprString(e.X)); p != nil {
			return s.ofName(p, e.Sel.Name)
		}
	case *ast.StarExpr:
		return s.ofExpression(f, e.X)
	case *ast.ParenExpr:
		return s.ofExpression(f, e.X)
	case *ast.ArrayType:
		return &shape{kind: list, item: s.ofExpression(f, e.Elt)}
	case *ast.MapType:
		return &shape{kind: dictionary, item: s.ofExpression(f, e.Value)}
	case *ast.InterfaceType:
		if e.Methods.NumFields() == 0 {
			return &shape{kind: anything}
		}
	case *ast.IndexExpr:
		return s.ofGenericOutput(f, e.X, e.Index)
	case *ast.IndexListExpr:
		return s.ofGenericOutput(f, e.X, e.Indices[0])
	}
	return new(shape)
}

// ofGenericOutput returns the shape of one of package pulumix's Outputs.
func (s *Source) ofGenericOutput(f *file, generic, element ast.Expr) *shape {
	switch name := types.ExprString(generic); {
	case strings.HasSuffix(name, "ArrayOutput"):
		return s.ofExpression(f, &ast.ArrayType{Elt: element})
	case strings.HasSuffix(name, "MapOutput"):
		return s.ofExpression(f, &ast.MapType{Value: element})
	}
	return s.ofExpression(f, element)
}

func (s *Source) ofName(p *goPackage, name string) *shape {
	key := p.ImportPath + "." + name
	if known := s.byType[key]; known != nil {
		return known
	}
	result := new(shape)
	s.byType[key] = result // before its fields, which may lead back to it
	spec, f := find(p.files, "type "+name+" ", func(spec *ast.TypeSpec) bool { return spec.Name.Name == name })
	if f == nil {
		return result
	}
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		s.byType[key] = s.ofExpression(f, spec.Type)
		return s.byType[key]
	}
	result.kind = object
	for _, member := range structure.Fields.List {
		switch embedded := types.ExprString(member.Type); {
		case member.Names == nil && strings.HasSuffix(embedded, "OutputState"):
			delete(s.byType, key) // a type that holds its own Output is then read again, up to the struct that is in progress
			s.byType[key] = s.ofElement(p, name)
			return s.byType[key]
		case member.Names == nil && strings.HasSuffix(embedded, "ResourceState"):
			result.kind, result.custom, result.token = resource, embedded != "pulumi.ResourceState", tokenOf(f, name)
		case member.Tag != nil:
			tag, _ := strconv.Unquote(member.Tag.Value)
			if wire, _, _ := strings.Cut(reflect.StructTag(tag).Get("pulumi"), ","); wire != "" {
				result.fields = append(result.fields, field{wire, s.ofExpression(f, member.Type)})
			}
		}
	}
	return result
}

// tokenOf returns the token of the resource that a file declares, or "".
func tokenOf(f *file, name string) (token string) {
	if _, in := find([]*file{f}, "", func(function *ast.FuncDecl) bool {
		var target ast.Expr
		token, target = request(function)
		return token != "" && types.ExprString(target) == name
	}); in == nil {
		return ""
	}
	return token
}

// ofElement returns the shape of the type that an Output's ElementType method names.
func (s *Source) ofElement(p *goPackage, output string) *shape {
	var body ast.Node
	body, f := find(p.files, output+") ElementType()", func(method *ast.FuncDecl) bool {
		return method.Name.Name == "ElementType" && method.Recv != nil && types.ExprString(method.Recv.List[0].Type) == output
	})
	for f != nil {
		var variable string
		for node := range ast.Preorder(body) {
			switch n := node.(type) {
			case *ast.IndexExpr: // reflect.TypeFor[T]()
				return s.ofExpression(f, n.Index)
			case *ast.ParenExpr: // (*T)(nil)
				return s.ofExpression(f, n.X)
			case *ast.ReturnStmt:
				variable = types.ExprString(n.Results[0])
			}
		}
		body, f = find(p.files, "var "+variable+" ", func(spec *ast.ValueSpec) bool { return spec.Names[0].Name == variable })
	}
	return new(shape)
}
