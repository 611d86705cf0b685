package v4

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

type childList = children.List

func (c *Chart) adoptChildren(ctx *pulumi.Context, name string, args *ChartArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}

// MovedFromV3 is the option for a [Chart] that replaces a Chart of helm/v3 with the same parent.
// It keeps the deployed objects, which Pulumi would otherwise create again and then delete.
// resourcePrefix is the old chart's ResourcePrefix, or "". The option can go once every stack is updated.
func MovedFromV3(resourcePrefix string) pulumi.ResourceOption {
	return children.MovedFrom("kubernetes:helm.sh/v4:", resourcePrefix, "kubernetes:helm.sh/v3:Chart")
}
