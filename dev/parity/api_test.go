package parity

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const (
	officialRoot = "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	ourRoot      = "github.com/lazyk8s/lazyk8s"
	pulumiPath   = "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func TestAPI(t *testing.T) {
	c, err := loadAPIs()
	if err != nil {
		t.Fatal(err)
	}
	c.compareAll()

	excepted := make([]int, len(exceptions))
	added := 0
	for _, d := range c.differences {
		if isAddition(d) {
			added++
		} else if i := slices.IndexFunc(exceptions, func(e exception) bool { return e.covers(d) }); i >= 0 {
			excepted[i]++
		} else {
			t.Errorf("%s: %s", d.name, d.problem)
		}
	}
	for i, e := range exceptions {
		if excepted[i] == 0 {
			t.Errorf("the exception for %s is stale", e.names)
		}
		t.Logf("%6d excepted: %s", excepted[i], e.reason)
	}
	t.Logf("%d names compared, %d excepted, %d added by newer Kubernetes releases", c.names, len(c.differences)-added, added)
}

// A difference is about one name, written "core/v1.PodArgs.Spec".
type difference struct{ name, problem string }

// An exception excuses the differences that match both of its patterns.
type exception struct{ names, problem, reason string }

func (e exception) covers(d difference) bool {
	return regexp.MustCompile("^("+e.names+")$").MatchString(d.name) && regexp.MustCompile("^("+e.problem+")$").MatchString(d.problem)
}

// A comparison holds the two SDKs in one universe of types, by folder below each root.
type comparison struct {
	official, ours map[string]*types.Package
	// counterparts holds the official declaration that each of ours stands for.
	counterparts map[types.Object]types.Object
	names        int
	differences  []difference
}

func loadAPIs() (*comparison, error) {
	listed, err := packages.Load(&packages.Config{Mode: packages.NeedName}, officialRoot+"/...", ourRoot+"/...")
	if err != nil {
		return nil, err
	}
	// Of ours, only the counterparts are compiled.
	wanted := map[string]bool{}
	for _, pkg := range listed {
		if dir, ok := officialDir(pkg.PkgPath); ok {
			wanted[pkg.PkgPath], wanted[path.Join(ourRoot, dir)], wanted[path.Join(ourRoot, dir, "patch")] = true, true, true
		}
	}
	var paths []string
	for _, pkg := range listed {
		if wanted[pkg.PkgPath] {
			paths = append(paths, pkg.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		return nil, err
	}
	c := &comparison{official: map[string]*types.Package{}, ours: map[string]*types.Package{}, counterparts: map[types.Object]types.Object{}}
	for _, pkg := range loaded {
		for _, problem := range pkg.Errors {
			err = errors.Join(err, problem)
		}
		if dir, ok := officialDir(pkg.PkgPath); ok {
			c.official[dir] = pkg.Types
		} else {
			c.ours[strings.TrimPrefix(pkg.PkgPath, ourRoot+"/")] = pkg.Types
		}
	}
	return c, err
}

// officialDir returns the folder, below our root, that stands for an official package.
func officialDir(importPath string) (string, bool) {
	if importPath == officialRoot {
		return "kubernetes", true
	}
	return strings.CutPrefix(importPath, officialRoot+"/")
}

func (c *comparison) compareAll() {
	for _, dir := range slices.Sorted(maps.Keys(c.official)) {
		pkg := c.official[dir]
		if ours := c.ours[dir]; ours != nil && ours.Name() != pkg.Name() {
			c.differ(dir, "the package is named %s, not %s", ours.Name(), pkg.Name())
		}
		for _, object := range exported(pkg) {
			c.compareObject(dir+"."+object.Name(), object, c.counterpart(object))
		}
	}
	// Every name of an API group costs build time, so it has none of its own.
	for _, dir := range slices.Sorted(maps.Keys(c.ours)) {
		if path.Base(dir) != "patch" && c.ours[dir+"/patch"] == nil {
			continue
		}
		for _, object := range exported(c.ours[dir]) {
			if c.counterparts[object] == nil {
				c.differ(dir+"."+object.Name(), "added")
			}
		}
	}
}

func exported(pkg *types.Package) []types.Object {
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

func (c *comparison) differ(name, format string, args ...any) {
	c.differences = append(c.differences, difference{name, fmt.Sprintf(format, args...)})
}

// counterpart returns our declaration for an official one, or nil.
func (c *comparison) counterpart(official types.Object) types.Object {
	dir, _ := officialDir(official.Pkg().Path())
	candidates := []*types.Package{c.ours[dir]}
	if strings.Contains(official.Name(), "Patch") {
		// JSONPatch is no twin and stays, so the name alone does not settle it.
		candidates = append(candidates, c.ours[dir+"/patch"])
	}
	for _, pkg := range candidates {
		if pkg == nil {
			continue
		}
		if ours := pkg.Scope().Lookup(official.Name()); ours != nil {
			c.counterparts[ours] = official
			return ours
		}
	}
	return nil
}

func (c *comparison) compareObject(name string, official, ours types.Object) {
	c.names++
	_, isType := official.(*types.TypeName)
	switch {
	case ours == nil:
		c.differ(name, "missing")
	case fmt.Sprintf("%T", official) != fmt.Sprintf("%T", ours):
		c.differ(name, "is a %T, not a %T", ours, official)
	case isType:
		c.compareDeclaredType(name, official.Type(), ours.Type())
	default:
		c.compareType(name, official.Type(), ours.Type())
		if constant, ok := official.(*types.Const); ok && constant.Val().ExactString() != ours.(*types.Const).Val().ExactString() {
			c.differ(name, "is %s, not %s", ours.(*types.Const).Val(), constant.Val())
		}
	}
}

func (c *comparison) compareDeclaredType(name string, official, ours types.Type) {
	officialStruct, _ := official.Underlying().(*types.Struct)
	ourStruct, _ := ours.Underlying().(*types.Struct)
	switch {
	case officialStruct != nil && ourStruct != nil:
		c.compareFields(name, officialStruct, ourStruct)
	case types.IsInterface(official) && types.IsInterface(ours):
		// A further method would turn away the implementations that users have.
		for method := range ours.Underlying().(*types.Interface).Methods() {
			if found, _, _ := types.LookupFieldOrMethod(official, false, method.Pkg(), method.Name()); found == nil {
				c.differ(name+"."+method.Name(), "added")
			}
		}
	default:
		c.compareType(name, official.Underlying(), ours.Underlying())
	}
	c.compareMethods(name, official, ours)
}

func (c *comparison) compareFields(name string, official, ours *types.Struct) {
	officialFields, ourFields := exportedFields(official), exportedFields(ours)
	var order []int
	for _, field := range officialFields {
		c.names++
		fieldName := name + "." + field.Name()
		i := slices.IndexFunc(ourFields, field.sameName)
		if i < 0 {
			c.differ(fieldName, "missing")
			continue
		}
		order = append(order, i)
		c.compareType(fieldName, field.Type(), ourFields[i].Type())
		if got := ourFields[i]; got.tag != field.tag {
			c.differ(fieldName, "has the tag %s, not %s", got.tag, field.tag)
		} else if got.Embedded() != field.Embedded() {
			c.differ(fieldName, "is embedded in one SDK only")
		}
	}
	// Literals without keys depend on the number and the order of fields.
	if !slices.IsSorted(order) {
		c.differ(name, "has its fields in another order")
	}
	for _, field := range ourFields {
		if !slices.ContainsFunc(officialFields, field.sameName) {
			c.differ(name+"."+field.Name(), "added")
		}
	}
}

type structField struct {
	*types.Var
	tag string
}

func (f structField) sameName(other structField) bool { return f.Name() == other.Name() }

// exportedFields keeps, of each tag, the part that Pulumi reads.
func exportedFields(s *types.Struct) []structField {
	var fields []structField
	for i := range s.NumFields() {
		if s.Field(i).Exported() {
			fields = append(fields, structField{s.Field(i), pulumiTag.FindString(s.Tag(i))})
		}
	}
	return fields
}

var pulumiTag = regexp.MustCompile(`pulumi:"[^"]*"`)

// compareMethods leaves out the methods that come from an embedded field, which
// is compared as a field.
func (c *comparison) compareMethods(name string, official, ours types.Type) {
	var methods []*types.Func
	if declared, ok := official.Underlying().(*types.Interface); ok {
		methods = slices.Collect(declared.Methods())
	} else if declared, ok := types.Unalias(official).(*types.Named); ok {
		methods = slices.Collect(declared.Methods())
	}
	for _, method := range methods {
		if !method.Exported() {
			continue
		}
		c.names++
		_, needsPointer := method.Signature().Recv().Type().(*types.Pointer)
		found, _, _ := types.LookupFieldOrMethod(ours, needsPointer, nil, method.Name())
		if got, ok := found.(*types.Func); ok {
			c.compareType(name+"."+method.Name(), method.Type(), got.Type())
		} else {
			c.differ(name+"."+method.Name(), "missing")
		}
	}
}

const ownAnyOutput = "has kubernetes.AnyOutput for pulumi.AnyOutput"

func (c *comparison) compareType(name string, official, ours types.Type) {
	m := matcher{comparison: c}
	switch {
	case !m.match(official, ours):
		c.differ(name, "is %s, not %s", types.TypeString(ours, (*types.Package).Name), types.TypeString(official, (*types.Package).Name))
	case m.sawAnyOutput:
		c.differ(name, ownAnyOutput)
	}
}

// A matcher is types.Identical under the contract's mapping of names.
type matcher struct {
	*comparison
	sawAnyOutput bool
}

func (m *matcher) match(official, ours types.Type) bool {
	ours = types.Unalias(ours)
	switch official := types.Unalias(official).(type) {
	case *types.Named:
		return m.matchNamed(official, ours)
	case *types.Pointer:
		ours, ok := ours.(*types.Pointer)
		return ok && m.match(official.Elem(), ours.Elem())
	case *types.Slice:
		ours, ok := ours.(*types.Slice)
		return ok && m.match(official.Elem(), ours.Elem())
	case *types.Map:
		ours, ok := ours.(*types.Map)
		return ok && m.match(official.Key(), ours.Key()) && m.match(official.Elem(), ours.Elem())
	case *types.Signature:
		ours, ok := ours.(*types.Signature)
		return ok && official.Variadic() == ours.Variadic() &&
			m.matchTuple(official.Params(), ours.Params()) && m.matchTuple(official.Results(), ours.Results())
	default:
		return types.Identical(official, ours)
	}
}

func (m *matcher) matchNamed(official *types.Named, ours types.Type) bool {
	object := official.Obj()
	if object.Pkg() == nil {
		return types.Identical(official, ours)
	}
	if _, ok := officialDir(object.Pkg().Path()); ok {
		counterpart := m.counterpart(object)
		return counterpart != nil && types.Identical(counterpart.Type(), ours)
	}
	if object.Pkg().Path() == pulumiPath && object.Name() == "AnyOutput" {
		m.sawAnyOutput = true
		return types.Identical(m.ours["kubernetes"].Scope().Lookup("AnyOutput").Type(), ours)
	}
	return types.Identical(official, ours)
}

func (m *matcher) matchTuple(official, ours *types.Tuple) bool {
	return slices.EqualFunc(slices.Collect(official.Variables()), slices.Collect(ours.Variables()), func(a, b *types.Var) bool {
		return m.match(a.Type(), b.Type())
	})
}
