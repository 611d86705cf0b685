package v4

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

type childList = children.List

func (c *Chart) adoptChildren(ctx *pulumi.Context, name string, args *ChartArgs) {
	c.Resources, c.childList = children.Adopt(ctx, name, args.ResourcePrefix, c.Resources)
}

func (args *ChartArgs) guard(r *impl.Request, name string) error {
	if former := children.FormerName(name, r.Options); former != "" && impl.IsUnset(args.Name) {
		return fmt.Errorf("Chart %q has an alias to %q, but no Name, so its Helm release would be renamed too, and every object that is named "+ //nolint:staticcheck // Chart is a type.
			"after the release would be deleted. Set Name to the name that the release was last deployed with, such as pulumi.String(%[2]q)", name, former)
	}
	return children.Guard(r, name, nil)
}

// MovedFromV3 is the option for a [Chart] that replaces a Chart of helm/v3 with the same parent.
// It keeps the deployed objects, which Pulumi would otherwise create again and then delete.
// resourcePrefix is the old chart's ResourcePrefix, or "". The option can go once every stack is updated.
func MovedFromV3(resourcePrefix string) pulumi.ResourceOption {
	return children.MovedFrom("kubernetes:helm.sh/v4:", resourcePrefix, "kubernetes:helm.sh/v3:Chart")
}
