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

// MovedFromV1 is the option for a [ConfigFile] or [ConfigGroup] that replaces one of package yaml with the
// same parent. It keeps the deployed objects, which Pulumi would otherwise create again and then delete.
// resourcePrefix is the old component's ResourcePrefix, or "". The option can go once every stack is updated.
func MovedFromV1(resourcePrefix string) pulumi.ResourceOption {
	return children.MovedFrom("kubernetes:yaml/v2:", resourcePrefix, "kubernetes:yaml:ConfigFile", "kubernetes:yaml:ConfigGroup")
}
