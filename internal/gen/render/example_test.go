package render_test

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/gen/render"
)

func ExamplePackages() {
	api := model.API{}
	api.Module("example.com/v1").Objects["Size"] = &model.Object{Fields: model.Fields{"width": {Type: model.Int}}}
	files, err := render.Packages(api, render.Options{ImportRoot: "example.com/infra", Header: render.CRDHeader})
	fmt.Println(model.Names(files), err)
	// Output: [example/v1/module.gen.go example/v1/patch/module.gen.go example/v1/patch/types.gen.go example/v1/types.gen.go] <nil>
}
