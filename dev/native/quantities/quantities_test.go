// Package quantities compares the SDK's list of quantity fields with k8s.io/api. It reads source, so it compiles no API group.
package quantities

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
)

func TestEveryQuantityFieldIsListed(t *testing.T) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*", "v*", "types*.go"))
	quantities := 0
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		var typeName string
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				typeName = spec.Name.Name
			}
			field, ok := node.(*ast.Field)
			if !ok || field.Tag == nil {
				continue
			}
			name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			goType := types.ExprString(field.Type)
			isQuantity := strings.HasSuffix(goType, "resource.Quantity") || strings.HasSuffix(goType, "ResourceList")
			if isQuantity {
				quantities++
			}
			if listed := untyped.IsQuantity(typeName, name); isQuantity && !listed || listed && goType == "string" {
				t.Errorf("%s.%s is a %s, but IsQuantity says %t", typeName, name, goType, listed)
			}
		}
	}
	if quantities < 50 {
		t.Errorf("found only %d quantity fields", quantities)
	}
}
