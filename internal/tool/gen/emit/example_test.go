package emit_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

func ExamplePackages() {
	api := model.API{}
	api.Module("example.com/v1").Objects["Size"] = &model.Object{Fields: model.Fields{"width": {Type: model.Int}}}
	files, err := emit.Packages(api, emit.Options{ImportRoot: "example.com/infra", Header: emit.CRDHeader})
	fmt.Println(model.Names(files), err)
	// Output: [example/v1/module.gen.go example/v1/patch/module.gen.go example/v1/patch/types.gen.go example/v1/types.gen.go] <nil>
}
