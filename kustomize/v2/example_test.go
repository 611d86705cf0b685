package v2_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	kustomizev2 "github.com/lazyk8s/lazyk8s/kustomize/v2"
)

func ExampleNewDirectory() {
	recorder := new(mocks.Recorder) // This stands in for pulumi.Run.
	err := recorder.Run(func(ctx *pulumi.Context) error {
		_, err := kustomizev2.NewDirectory(ctx, "shop", &kustomizev2.DirectoryArgs{Directory: pulumi.String("overlays/prod")})
		return err
	})
	fmt.Println(recorder.Resources[0].TypeToken, recorder.Resources[0].Inputs.Mappable(), err)
	// Output: kubernetes:kustomize/v2:Directory map[directory:overlays/prod] <nil>
}
