// NewResource finds a kind by a token that is only known at run time.
package main

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/dev/slim/testdata/library"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		for _, kind := range []string{"core/v1:Sec" + "ret", "apps/v1:Deploy" + "ment"} {
			resource, err := kubernetes.NewResource(ctx, "kubernetes:"+kind, kind, kubernetes.UntypedArgs{"data": map[string]any{"a": "b"}})
			if err != nil {
				return err
			}
			library.ExportType(ctx, kind, resource)
			ctx.Export(kind+" loads", pulumi.String(fmt.Sprintf("%q", kubernetes.Loaded())))
			if deployment, ok := resource.(*appsv1.Deployment); ok {
				ctx.Export("kind", deployment.Kind)
			}
		}
		return kubernetes.Preload()
	})
}
