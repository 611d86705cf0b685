package convert

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/spelling"
)

// maxInlineLength is the length of the longest composite literal that stays on one line.
const maxInlineLength = 80

var (
	untypedValue = &emit.Value{Scalar: model.Any}
	untypedMap   = &emit.Value{Shape: emit.MapShape, Symbol: emit.Symbol{Package: emit.Pulumi, Name: "Map"}, Elem: untypedValue}
	untypedList  = &emit.Value{Shape: emit.ArrayShape, Symbol: emit.Symbol{Package: emit.Pulumi, Name: "Array"}, Elem: untypedValue}
)

// A speller writes the values of one resource as Go expressions.
type speller struct {
	*function
	r *resource
}

// input spells a node as a Pulumi input of the wanted type. in is the nearest typed field that holds it, if any.
func (s speller) input(n *node, want *emit.Value, in *emit.Field) string {
	text, isString := n.value.(string)
	number, isNumber := n.value.(float64)
	truth, isBool := n.value.(bool)
	loose := want.Scalar == model.Any || want.Scalar == model.IntOrString
	switch {
	case want.Scalar == model.Any && n.isMap():
		return s.input(n, untypedMap, nil)
	case want.Scalar == model.Any && n.isList():
		return s.input(n, untypedList, nil)
	case want.Scalar == model.Any && n.value == nil:
		return "nil"
	case want.Shape == emit.StructShape && n.isMap():
		return s.structure(n, want.Struct)
	case want.Shape == emit.MapShape && n.isMap() && want.Elem.Scalar == model.Any && in != nil && in.DeclaredArgs != nil:
		return s.structure(n, in.DeclaredArgs) + ".ToMap()"
	case want.Shape == emit.MapShape && n.isMap():
		return s.typedMap(n, want, in)
	case want.Shape == emit.ArrayShape && n.isList():
		return s.typedList(n, want, in)
	case (loose || want.Scalar == model.String) && n.secretKey != "":
		return s.secret(n)
	case (loose || want.Scalar == model.String) && n.target != nil:
		if loose || n.target.constant != "" || in != nil && in.Input.Name == "StringPtrInput" {
			return s.nameOf(n.target)
		}
		return s.nameOf(n.target) + ".Elem()"
	case (loose || want.Scalar == model.String) && isString:
		return "pulumi.String(" + quote(text) + ")"
	case (loose || want.Scalar == model.Int) && isNumber && isWhole(number):
		return "pulumi.Int(" + numberLiteral(number) + ")"
	case (want.Scalar == model.Any || want.Scalar == model.Float) && isNumber:
		return "pulumi.Float64(" + numberLiteral(number) + ")"
	case (want.Scalar == model.Any || want.Scalar == model.Bool) && isBool:
		return "pulumi.Bool(" + strconv.FormatBool(truth) + ")"
	case want.Scalar == model.String && isNumber && in != nil && in.Quantity:
		return `pulumi.String("` + strconv.FormatFloat(number, 'f', -1, 64) + `")`
	}
	s.mismatch(n, want)
	return "nil"
}

// plain spells a node as an ordinary Go value, which is all that a custom resource without a type needs.
func (s speller) plain(n *node) string {
	switch {
	case n.secretKey != "":
		return s.secret(n)
	case n.target != nil:
		return s.nameOf(n.target)
	}
	switch value := n.value.(type) {
	case map[string]any:
		return s.composite("map[string]any", n, s.entries(n.children, s.plain))
	case []any:
		return s.composite("[]any", n, items(n, s.plain))
	case string:
		return quote(value)
	case float64:
		return numberLiteral(value)
	case bool:
		return strconv.FormatBool(value)
	}
	return "nil"
}

func (s speller) typedMap(n *node, want *emit.Value, in *emit.Field) string {
	literal := func() string {
		return s.composite(s.symbol(want.Symbol), n, s.entries(n.children, func(child *node) string { return s.input(child, want.Elem, in) }))
	}
	if set := s.labels[n]; set != nil && want.Elem.Scalar == model.String {
		return s.declareOnce(set, literal)
	}
	return literal()
}

func (s speller) typedList(n *node, want *emit.Value, in *emit.Field) string {
	isLiteral := func(item *node) bool {
		_, isString := item.value.(string)
		return isString && item.secretKey == ""
	}
	if want.Elem.Scalar == model.String && len(n.children) > 1 && all(n.children, isLiteral) {
		return "pulumi.ToStringArray(" + s.composite("[]string", n, items(n, s.plain)) + ")"
	}
	return s.composite(s.symbol(want.Symbol), n, items(n, func(item *node) string { return s.input(item, want.Elem, in) }))
}

func all[T any](list []T, is func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !is(item) })
}

// An element is one entry of a composite literal. One without code stands for a node of which only comments are left.
type element struct {
	node *node
	code string
}

func items(list *node, spell func(*node) string) []element {
	elements := make([]element, len(list.children))
	for i, item := range list.children {
		elements[i] = element{item, spell(item)}
	}
	return elements
}

func (s speller) entries(nodes []*node, spell func(*node) string) []element {
	elements := make([]element, len(nodes))
	for i, n := range nodes {
		switch elements[i].node = n; {
		case n.omitted:
		case n.value == nil:
			s.warn(s.r, n, "%s is null, and is left out because Pulumi sends no null in a map", n.path())
		default:
			elements[i].code = strconv.Quote(n.key) + ": " + spell(n)
		}
	}
	return elements
}

func (s speller) structure(n *node, of *emit.Struct) string {
	elements, others := s.fields(n, of)
	switch {
	case !of.Open:
		for _, other := range others.children {
			s.unknownField(other, of)
		}
	case len(others.children) > 0:
		elements = append(elements, element{others, "OtherFields: " + s.input(others, untypedMap, nil)})
	}
	return s.composite(s.symbol(of.Symbol), n, elements)
}

// fields spells a map as the fields of a struct. The keys that the struct lacks come back as a map of their own.
func (s speller) fields(n *node, of *emit.Struct) (elements []element, others *node) {
	others = &node{value: n.value, parent: n}
	// What says which thing this is comes first, although kubectl sorts the keys.
	rank := func(n *node) int { return -slices.Index([]string{"namespace", "name", "metadata"}, n.key) }
	for _, child := range slices.SortedStableFunc(slices.Values(n.children), func(a, b *node) int { return cmp.Compare(rank(a), rank(b)) }) {
		field := of.Field(child.key)
		switch {
		case child.omitted || field != nil && child.value == nil:
			elements = append(elements, element{node: child})
		case field != nil:
			elements = append(elements, element{child, field.Name + ": " + s.input(child, field.Value, field)})
		default:
			others.children = append(others.children, child)
		}
	}
	return elements, others
}

// composite spells a composite literal, with the comments of its elements. Indenting is left to gofmt.
func (s speller) composite(typeName string, n *node, elements []element) string {
	var lines strings.Builder
	var codes []string
	inline := n.beside == ""
	for _, e := range elements {
		if e.code == "" {
			e.node.walk(func(n *node) bool {
				lines.WriteString(comment(n.all()))
				inline = inline && n.comments == comments{}
				return true
			})
			continue
		}
		above, end := e.node.above, "\n"
		// A composite has put this comment after its opening brace.
		if beside := e.node.beside; beside != "" && !e.node.isMap() && !e.node.isList() {
			if strings.Contains(e.code+beside, "\n") {
				above = joinLines(above, beside)
			} else {
				end = " " + comment(beside)
			}
		}
		lines.WriteString(comment(above) + e.code + "," + end + comment(e.node.below))
		inline = inline && e.node.comments == comments{} && !strings.Contains(e.code, "\n")
		codes = append(codes, e.code)
	}
	line := typeName + "{" + strings.Join(codes, ", ") + "}"
	switch {
	case inline && (len(line) <= maxInlineLength || len(codes) == 0) && n.parent != nil:
		return line
	case n.beside != "":
		return typeName + "{ " + comment(n.beside) + lines.String() + "}"
	}
	return typeName + "{\n" + lines.String() + "}"
}

func (s speller) mismatch(n *node, want *emit.Value) {
	wanted := map[model.Type]string{
		model.String: "a string", model.Int: "an integer", model.Float: "a number", model.Bool: "true or false",
		model.IntOrString: "an integer or a string",
	}[want.Scalar]
	if want.Shape == emit.ArrayShape {
		wanted = "a list"
	} else if want.Shape != emit.ScalarShape {
		wanted = "a map"
	}
	found, advice := "null", ""
	switch n.value.(type) {
	case map[string]any:
		found = "a map"
	case []any:
		found = "a list"
	case string:
		found = "a string"
	case float64:
		found, advice = "a number", ". Put it in quotes"
	case bool:
		found, advice = "a boolean", ". Put it in quotes"
	}
	if want.Scalar != model.String {
		advice = ""
	}
	if want.Scalar == model.Int && found == "a number" {
		found = "a fraction or too large"
	}
	s.fail(s.r, n, "%s must be %s, but is %s%s", n.path(), wanted, found, advice)
}

func (s speller) unknownField(n *node, of *emit.Struct) {
	keys := map[string]bool{}
	for _, field := range of.Fields {
		keys[field.Key] = true
	}
	advice := "Remove it or check its indentation"
	if near := spelling.Nearest(n.key, slices.Sorted(maps.Keys(keys))); near != "" {
		advice = "Did you mean " + near + "?"
	}
	s.fail(s.r, n, "%s is not a field of %s. %s", n.path(), of.Symbol, advice)
}
