package kinds

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/blang/semver"
)

// A NewerField is a field that an object sets, and that the provider plugin does not know. The plugin
// converts each object of a kind that it knows to its own Go type and back, which loses such a field.
type NewerField struct {
	// Path is like "spec.containers[0].securityContext.cgroupOptions".
	Path string
	// Since is the Kubernetes release that added the field.
	Since string
}

func (f NewerField) Error() string {
	return fmt.Sprintf("%s is new in Kubernetes %s, and the provider plugin up to %s would drop it. Remove the field, or choose a plugin "+
		"that knows it, %s or later, with the option pulumi.Version. If there is an explicit provider, give that the option",
		f.Path, f.Since, pluginVersion, nextPlugin())
}

// nextPlugin returns the first version that can know a later Kubernetes: a patch release adds no API.
func nextPlugin() semver.Version {
	current := semver.MustParse(pluginVersion)
	return semver.Version{Major: current.Major, Minor: current.Minor + 1}
}

// PluginDrops reports whether a version of the plugin drops what [NewerFields] finds. "" is the default version.
func PluginDrops(version string) bool {
	given, err := semver.ParseTolerant(version)
	given.Pre = nil
	return err != nil || given.LT(nextPlugin())
}

// HasNewerFields reports whether [NewerFields] can find any in a kind.
func HasNewerFields(apiVersion, kind string) bool { return newerTree(apiVersion, kind) != nil }

// NewerFields returns the newer fields that an object sets, sorted by path. The object is made of maps, slices and
// structs with pulumi tags. open, which may be nil, replaces each value on the way with the one that it stands for.
func NewerFields(apiVersion, kind string, object any, open func(any) any) []NewerField {
	tree := newerTree(apiVersion, kind)
	if tree == nil {
		return nil
	}
	s := newerSearch{open: open}
	s.visit(tree, object, make([]byte, 0, 128)) // room for a path, so that a search allocates once
	slices.SortFunc(s.found, func(a, b NewerField) int { return cmp.Compare(a.Path, b.Path) })
	return s.found
}

// A fieldTree holds the paths from a value to its newer fields. An array adds no step, and "*" is any key of a map.
type fieldTree struct {
	since string
	below map[string]*fieldTree
}

var (
	newerMu    sync.Mutex // guards newerTrees
	newerTrees = map[[2]string]*fieldTree{}
)

// newerTree reads a kind's line, which lists PATH=RELEASE after the apiVersion and kind. It returns nil if there is none.
func newerTree(apiVersion, kind string) *fieldTree {
	newerMu.Lock()
	defer newerMu.Unlock()
	if known, ok := newerTrees[[2]string{apiVersion, kind}]; ok {
		return known
	}
	var root *fieldTree
	if _, rest, found := strings.Cut(newerText, "\n"+apiVersion+"|"+kind+"|"); found {
		root = new(fieldTree)
		line, _, _ := strings.Cut(rest, "\n")
		for entry := range strings.FieldsSeq(line) {
			path, since, _ := strings.Cut(entry, "=")
			tree := root
			for key := range strings.SplitSeq(path, ".") {
				if tree.below == nil {
					tree.below = map[string]*fieldTree{}
				}
				if tree.below[key] == nil {
					tree.below[key] = new(fieldTree)
				}
				tree = tree.below[key]
			}
			tree.since = since
		}
	}
	newerTrees[[2]string{apiVersion, kind}] = root
	return root
}

type newerSearch struct {
	open  func(any) any
	found []NewerField
}

func (s *newerSearch) visit(tree *fieldTree, value any, path []byte) {
	if s.open != nil {
		value = s.open(value)
	}
	v := reflect.Indirect(reflect.ValueOf(value))
	fields, isPlainMap := value.(map[string]any)
	switch kind := v.Kind(); {
	case !v.IsValid(), kind == reflect.Slice && v.Len() == 0, kind == reflect.Map && v.IsNil():
	case tree.since != "":
		s.found = append(s.found, NewerField{string(path[1:]), tree.since})
	case kind == reflect.Slice:
		for i := range v.Len() {
			s.visit(tree, v.Index(i).Interface(), append(strconv.AppendInt(append(path, '['), int64(i), 10), ']'))
		}
	case isPlainMap: // which is walked without allocating
		for key, field := range fields {
			s.field(tree, key, reflect.ValueOf(field), path)
		}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		for entry := v.MapRange(); entry.Next(); {
			s.field(tree, entry.Key().String(), entry.Value(), path)
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() && !field.IsZero() {
				s.field(tree, WireName(tagged(value, v.Type().Field(i))), field, path)
			}
		}
	}
}

// tagged returns a struct's field with its tag. A resource's Args take their tags from their element type.
func tagged(owner any, field reflect.StructField) reflect.StructField {
	if input, isInput := owner.(interface{ ElementType() reflect.Type }); isInput && field.Tag == "" && input.ElementType().Kind() == reflect.Struct {
		field, _ = input.ElementType().FieldByName(field.Name)
	}
	return field
}

// WireName returns the name that Pulumi sends a struct's field under, or "" if it does not send it.
func WireName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("pulumi"), ",")
	return name
}

func (s *newerSearch) field(tree *fieldTree, key string, value reflect.Value, path []byte) {
	if below := cmp.Or(tree.below[key], tree.below["*"]); below != nil && value.IsValid() {
		s.visit(below, value.Interface(), append(append(path, '.'), key...))
	}
}
