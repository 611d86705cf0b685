package yaml

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
)

// ParseYamlObjects registers objects without a component, for those who build their
// own. The result is as [ConfigGroup.Resources]. It does not modify objs.
func ParseYamlObjects(ctx *pulumi.Context, objs []map[string]any, transformations []Transformation,
	resourcePrefix string, opts ...pulumi.ResourceOption,
) (map[string]pulumi.Resource, error) {
	objects, err := children.Objects("objs", objs)
	if err != nil {
		return nil, err
	}
	set, err := children.Register(ctx, objects, children.Settings{Transformations: transformations, Prefix: resourcePrefix, Options: opts})
	return set.ByKey, err
}

// GetChildOptions returns the options for a child of parent, which was made with
// opts: its parent, and the plugin's version and download URL if they were set.
func GetChildOptions(parent pulumi.Resource, opts []pulumi.ResourceOption) ([]pulumi.ResourceOption, error) {
	return children.Options(parent, opts)
}

// GetInvokeOptions returns the options that send an invoke to the provider that a
// resource with opts would have.
func GetInvokeOptions(opts []pulumi.ResourceOption) ([]pulumi.InvokeOption, error) {
	return children.InvokeOptions(opts)
}
