package v4

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

type childList = children.List

func (c *Chart) adoptChildren(ctx *pulumi.Context, name string, args *ChartArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}
