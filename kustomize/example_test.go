package kustomize_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kustomize"
)

func ExampleNewDirectory() {
	// This stands in for pulumi.Run, and for the plugin that builds the kustomization.
	plugin := mocks.Recorder{Reply: map[string]any{"result": []any{
		map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": "shop"}},
	}}}
	err := plugin.Run(func(ctx *pulumi.Context) error {
		directory, err := kustomize.NewDirectory(ctx, "shop", kustomize.DirectoryArgs{Directory: pulumi.String("overlays/prod")})
		if err != nil {
			return err
		}
		directory.Children().ApplyT(func(children []kubernetes.Child) (int, error) { return fmt.Println(children) })
		return nil
	})
	fmt.Println(plugin.Calls[0].Args.Mappable(), err)
	// Output:
	// [v1 Namespace shop]
	// map[directory:overlays/prod] <nil>
}
