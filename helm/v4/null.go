package v4

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/helmvalues"
)

// Null is a value that removes one of the chart's defaults, as null does in a values file:
//
//	Values: pulumi.Map{"resources": pulumi.Map{"limits": v4.Null()}}
//
// A plain nil does not do that in a [Chart], because Pulumi drops it before Helm sees it.
func Null() pulumi.Input { return helmvalues.Null() }

func (args *ChartArgs) withNulls(ctx *pulumi.Context) *ChartArgs {
	if args == nil {
		return nil
	}
	copied := *args
	copied.ValueYamlFiles = helmvalues.Files(ctx, args.Values, args.ValueYamlFiles)
	return &copied
}
