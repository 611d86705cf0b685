package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// A goType is a scalar or a named type, inside layers.
type goType struct {
	scalar scalar
	named  *named
	// layers go from the inside out, as in Pulumi's names: StringArrayMap.
	layers []string
	// truncated means that the scalar stands for further layers, past maxScalarLayers.
	truncated bool
}

const (
	ptrLayer   = "Ptr"
	arrayLayer = "Array"
	mapLayer   = "Map"
	// Pulumi has Output types for scalars up to this deep. Declaring deeper ones
	// in two packages would panic, as it allows one for each element type.
	maxScalarLayers = 2
)

var layerPrefix = map[string]string{ptrLayer: "*", arrayLayer: "[]", mapLayer: "map[string]"}

type scalar struct {
	plain string
	// stem is the start of Pulumi's names for the type.
	stem     string
	nillable bool
}

var (
	anyScalar = scalar{"any", "", true}
	scalars   = map[model.Type]scalar{
		model.String:      {"string", "String", false},
		model.Int:         {"int", "Int", false},
		model.Float:       {"float64", "Float64", false},
		model.Bool:        {"bool", "Bool", false},
		model.Asset:       {"pulumi.AssetOrArchive", "AssetOrArchive", true},
		model.IntOrString: anyScalar,
		model.Any:         anyScalar,
	}
)

// resolve finds the Go type of a field. In a Patch, objects are Patch twins too,
// but for those inside a map: the provider's schema keeps these whole.
func (p *plan) resolve(t model.Type, patch bool) (goType, error) {
	var layers []string
	for t != t.Leaf() {
		if elem, ok := t.ArrayElem(); ok {
			t, layers = elem, append(layers, arrayLayer)
		} else {
			t, _ = t.MapElem()
			layers, patch = append(layers, mapLayer), false
		}
	}
	var result goType
	var err error
	if module, name, ok := t.Ref(); ok {
		result.named, err = p.lookup(module, name, patch)
	} else if result.scalar, ok = scalars[t]; !ok {
		err = fmt.Errorf("unknown type %q", t)
	} else if len(layers) > maxScalarLayers {
		result.scalar, result.truncated, layers = anyScalar, true, layers[:maxScalarLayers]
	}
	slices.Reverse(layers)
	result.layers = layers
	return result, err
}

func (p *plan) lookup(module, name string, patch bool) (*named, error) {
	if n := p.named[namedKey(module, name, patch)]; n != nil {
		return n, nil
	}
	if p.api[module] != nil {
		return nil, fmt.Errorf("%s has no object %s", module, name)
	}
	pkg := p.newPackage(&model.Module{Name: module, Dir: model.DefaultDir(module)}, self.Module, patch)
	return &named{Name: name + pkg.suffix(), pkg: pkg, objectName: name}, nil
}

func (t goType) with(layer string) goType {
	t.layers = append(slices.Clone(t.layers), layer)
	return t
}

// Optional returns the type that can also be unset.
func (t goType) Optional() goType {
	if len(t.layers) > 0 || t.scalar.nillable {
		return t
	}
	return t.with(ptrLayer)
}

func (t goType) required() goType {
	if slices.Contains(t.layers, ptrLayer) {
		return t.Elem()
	}
	return t
}

// Elem returns the type inside the outermost layer.
func (t goType) Elem() goType {
	t.layers = t.layers[:len(t.layers)-1]
	return t
}

// IsMap reports whether the outermost layer is a map.
func (t goType) IsMap() bool { return t.layers[len(t.layers)-1] == mapLayer }

// A speller writes types as one package sees them.
type speller struct{ from *goPackage }

func (s speller) qualify(n *named) string {
	if n.pkg == s.from {
		return n.Name
	}
	return n.pkg.alias + "." + n.Name
}

func (s speller) plain(t goType) string {
	text := t.scalar.plain
	if t.named != nil {
		if text = s.qualify(t.named); t.named.isResource {
			text = "*" + text
		}
	}
	for _, layer := range t.layers {
		text = layerPrefix[layer] + text
	}
	return text
}

// stem is the name of the Input and Output types without that last word.
func (s speller) stem(t goType) string {
	if t.named != nil {
		return s.qualify(t.named) + strings.Join(t.layers, "")
	}
	return "pulumi." + t.scalar.stem + strings.Join(t.layers, "")
}

func (s speller) input(t goType) string { return s.stem(t) + "Input" }

func (s speller) output(t goType) string {
	if t.scalar == anyScalar && len(t.layers) == 0 {
		return "impl.AnyOutput"
	}
	return s.stem(t) + "Output"
}
