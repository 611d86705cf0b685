package children

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Options is yaml.GetChildOptions.
func Options(parent pulumi.Resource, opts []pulumi.ResourceOption) ([]pulumi.ResourceOption, error) {
	given, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	options := []pulumi.ResourceOption{pulumi.Parent(parent)}
	for _, option := range pluginOptions(given) {
		options = append(options, option)
	}
	return options, nil
}

// InvokeOptions is yaml.GetInvokeOptions.
func InvokeOptions(opts []pulumi.ResourceOption) ([]pulumi.InvokeOption, error) {
	given, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	var options []pulumi.InvokeOption
	if given.Parent != nil {
		options = append(options, pulumi.Parent(given.Parent))
	}
	if given.Provider != nil {
		options = append(options, pulumi.Provider(given.Provider))
	}
	for _, option := range pluginOptions(given) {
		options = append(options, option)
	}
	return options, nil
}

// pluginOptions returns the options that pick a default provider, which children do not inherit.
func pluginOptions(given *pulumi.ResourceOptions) []pulumi.ResourceOrInvokeOption {
	var options []pulumi.ResourceOrInvokeOption
	if given.Version != "" {
		options = append(options, pulumi.Version(given.Version))
	}
	if given.PluginDownloadURL != "" {
		options = append(options, pulumi.PluginDownloadURL(given.PluginDownloadURL))
	}
	return options
}
