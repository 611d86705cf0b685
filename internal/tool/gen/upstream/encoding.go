package upstream

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// encodings holds what only Kubernetes' Go types tell about a field, by "Type.field".
// It leaves out the module, so that it covers the API versions that k8s.io/api has dropped.
type encodings map[string]encoding

type encoding struct {
	quantity  bool // or a map or array of them, in any declaration
	omitsZero bool // in every declaration
}

func (e encodings) add(pkg *goPackage) {
	for name, t := range pkg.types {
		declaration, ok := t.expr.(*ast.StructType)
		if !ok {
			continue
		}
		for _, f := range declaration.Fields.List {
			wire, _ := jsonTag(f)
			goType := types.ExprString(f.Type)
			before, seen := e[name+"."+wire]
			e[name+"."+wire] = encoding{
				quantity:  before.quantity || strings.HasSuffix(goType, "resource.Quantity") || strings.HasSuffix(goType, "ResourceList"),
				omitsZero: (before.omitsZero || !seen) && !strings.HasPrefix(goType, "*") && f.Tag != nil && strings.Contains(f.Tag.Value, ",omitempty"),
			}
		}
	}
}

func (e encodings) mark(api model.API) {
	scalars := []model.Type{model.String, model.Int, model.Float, model.Bool}
	for _, module := range api {
		for name, object := range module.Objects {
			for wire, field := range object.Fields {
				found := e[name+"."+wire]
				field.Quantity = field.Quantity || found.quantity && field.Type.Leaf() == model.String
				field.OmitsZero = field.OmitsZero || found.omitsZero && !module.Plugin && !field.Quantity && field.Const == "" && slices.Contains(scalars, field.Type)
			}
		}
	}
}
