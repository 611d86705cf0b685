package v2

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

type childList = children.List

func (c *ConfigFile) adoptChildren(ctx *pulumi.Context, name string, args *ConfigFileArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}

func (c *ConfigGroup) adoptChildren(ctx *pulumi.Context, name string, args *ConfigGroupArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}
