package v2

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

type childList = children.List

func (c *Directory) adoptChildren(ctx *pulumi.Context, name string, args *DirectoryArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}
