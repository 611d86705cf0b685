package crd_test

import (
	"context"
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/crd"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

func ExampleImport() {
	sources := manifest.Sources{Files: []string{"../../../../examples/crds/crontab.yaml"}}
	objects, readErr := manifest.Read(context.Background(), sources, manifest.Options{})
	api, err := crd.Import(objects)
	fmt.Println(model.Names(api.Module("stable.example.com/v1").Objects), readErr, err)
	// Output: [CronTab CronTabSpec CronTabStatus] <nil> <nil>
}
