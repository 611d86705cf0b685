package upstream

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// quantities holds the fields that are quantities, or maps or arrays of them, as "Type.field".
// It leaves out the module, so that it covers the API versions that k8s.io/api has dropped.
type quantities map[string]bool

func (q quantities) add(pkg *goPackage) {
	for name, t := range pkg.types {
		declaration, ok := t.expr.(*ast.StructType)
		if !ok {
			continue
		}
		for _, f := range declaration.Fields.List {
			if goType := types.ExprString(f.Type); strings.HasSuffix(goType, "resource.Quantity") || strings.HasSuffix(goType, "ResourceList") {
				wire, _ := jsonTag(f)
				q[name+"."+wire] = true
			}
		}
	}
}

func (q quantities) mark(api model.API) {
	for _, module := range api {
		for name, object := range module.Objects {
			for wire, field := range object.Fields {
				field.Quantity = field.Quantity || q[name+"."+wire] && field.Type.Leaf() == model.String
			}
		}
	}
}
