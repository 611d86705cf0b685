package v4_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

func ExampleNewChart() {
	recorder := new(mocks.Recorder) // This stands in for pulumi.Run.
	err := recorder.Run(func(ctx *pulumi.Context) error {
		_, err := helmv4.NewChart(ctx, "shop", &helmv4.ChartArgs{Chart: pulumi.String("./chart")})
		return err
	})
	fmt.Println(recorder.Resources[0].TypeToken, recorder.Resources[0].Inputs.Mappable(), err)
	// Output: kubernetes:helm.sh/v4:Chart map[chart:./chart] <nil>
}
