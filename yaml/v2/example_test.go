package v2_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func ExampleNewConfigFile() {
	recorder := new(mocks.Recorder) // This stands in for pulumi.Run.
	err := recorder.Run(func(ctx *pulumi.Context) error {
		_, err := yamlv2.NewConfigFile(ctx, "shop", &yamlv2.ConfigFileArgs{File: pulumi.String("shop.yaml")})
		return err
	})
	fmt.Println(recorder.Resources[0].TypeToken, recorder.Resources[0].Inputs.Mappable(), err)
	// Output: kubernetes:yaml/v2:ConfigFile map[file:shop.yaml] <nil>
}
