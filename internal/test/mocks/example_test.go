package mocks_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

func ExampleRecorder() {
	recorder := new(mocks.Recorder)
	err := recorder.Run(func(ctx *pulumi.Context) error {
		return ctx.RegisterComponentResource("shop:index:App", "web", new(pulumi.ResourceState))
	})
	fmt.Println(recorder.Resources[0].TypeToken, err)
	// Output: shop:index:App <nil>
}
