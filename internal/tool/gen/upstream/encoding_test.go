package upstream

import (
	"testing"
	"testing/fstest"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

func TestQuantitiesAreMarkedInEveryVersion(t *testing.T) {
	const source = "package v1\ntype Quota struct {\nSize *resource.Quantity `json:\"size\"`\nHard ResourceList `json:\"hard\"`\nName string `json:\"name\"`\n}"
	pkg, err := parsePackage(fstest.MapFS{"v1/types.go": {Data: []byte(source)}}, "v1", "example.com/v1", func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	fields := model.Fields{"size": {Type: model.String}, "hard": {Type: model.MapOf(model.String)}, "name": {Type: model.String}}
	api, found := model.API{}, encodings{}
	api.Module("dropped/v1beta1").Objects["Quota"] = &model.Object{Fields: fields}
	found.add(pkg)
	found.mark(api)
	for wire, field := range fields {
		if field.Quantity != (wire != "name") {
			t.Errorf("%s: Quantity is %t", wire, field.Quantity)
		}
	}
}

func TestOnlyOptionalScalarsThatAreNoPointersOmitZero(t *testing.T) {
	const source = "package v1\ntype Mount struct {\nReadOnly bool `json:\"readOnly,omitempty\"`\nSize *int `json:\"size,omitempty\"`\n" +
		"Path string `json:\"path\"`\nPort intstr.IntOrString `json:\"port,omitempty\"`\n}"
	pkg, err := parsePackage(fstest.MapFS{"v1/types.go": {Data: []byte(source)}}, "v1", "example.com/v1", func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	fields := model.Fields{"readOnly": {Type: model.Bool}, "size": {Type: model.Int}, "path": {Type: model.String}, "port": {Type: model.IntOrString}}
	api, found := model.API{}, encodings{}
	api.Module("core/v1").Objects["Mount"] = &model.Object{Fields: fields}
	found.add(pkg)
	found.mark(api)
	for wire, field := range fields {
		if field.OmitsZero != (wire == "readOnly") {
			t.Errorf("%s: OmitsZero is %t", wire, field.OmitsZero)
		}
	}
}
