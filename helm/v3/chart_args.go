package helm

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// ChartArgs holds the arguments of [NewChart]. Set Path for a local chart, or Chart for a remote one.
type ChartArgs struct {
	// APIVersions are added to what templates see as .Capabilities.APIVersions.
	APIVersions pulumi.StringArrayInput
	// IncludeTestHookResources keeps the objects that only `helm test` would create.
	IncludeTestHookResources pulumi.BoolInput
	// SkipAwait tells the provider not to wait for the objects to become ready.
	SkipAwait pulumi.BoolInput
	// SkipCRDRendering leaves out the chart's crds folder.
	SkipCRDRendering pulumi.BoolInput
	// Namespace is the release's namespace.
	Namespace pulumi.StringInput
	// KubeVersion is what templates see as .Capabilities.KubeVersion.
	KubeVersion pulumi.StringInput
	// Values override the chart's values.yaml.
	Values pulumi.MapInput
	// Transformations run in order on each object.
	Transformations []yaml.Transformation
	// ResourcePrefix goes before the release's name and the children's resource names.
	ResourcePrefix string
	// Repo is the name that `helm repo add` gave the repository. For a URL, see [FetchArgs].
	Repo pulumi.StringInput
	// Chart and Version name a remote chart. The default version is the latest.
	Chart   pulumi.StringInput
	Version pulumi.StringInput
	// FetchArgs say how to download a remote chart.
	FetchArgs FetchArgsInput
	// Path is the folder of a local chart.
	Path pulumi.StringInput
	// AllowMissingDependencies accepts a local chart whose charts folder lacks a subchart that Chart.yaml names.
	// That is otherwise an error, because Pulumi would delete the subchart's objects.
	AllowMissingDependencies bool
}

// chartArgs has the JSON form that the plugin's template function takes.
type chartArgs struct {
	APIVersions              []string              `json:"api_versions,omitempty"`
	IncludeTestHookResources bool                  `json:"include_test_hook_resources,omitempty"`
	SkipAwait                bool                  `json:"skip_await,omitempty"`
	SkipCRDRendering         bool                  `json:"skip_crd_rendering,omitempty"`
	Namespace                string                `json:"namespace,omitempty"`
	Values                   map[string]any        `json:"values,omitempty"`
	Transformations          []yaml.Transformation `json:"-"`
	ResourcePrefix           string                `json:"resource_prefix,omitempty"`
	Repo                     string                `json:"repo,omitempty"`
	Chart                    string                `json:"chart,omitempty"`
	Version                  string                `json:"version,omitempty"`
	KubeVersion              string                `json:"kube_version,omitempty"`
	FetchArgs                fetchArgs             `json:"fetch_opts"`
	Path                     string                `json:"path,omitempty"`
	AllowMissingDependencies bool                  `json:"-"`
}

// ChartArgsInput is accepted wherever a ChartArgsOutput is.
type ChartArgsInput interface {
	pulumi.Input

	ToChartArgsOutput() ChartArgsOutput
	ToChartArgsOutputWithContext(context.Context) ChartArgsOutput
}

// ElementType implements pulumi.Input.
func (ChartArgs) ElementType() reflect.Type { return impl.ElemOf((*chartArgs)(nil)) }

// ToChartArgsOutput implements [ChartArgsInput].
func (a ChartArgs) ToChartArgsOutput() ChartArgsOutput { return ChartArgsOutput{impl.Resolve(a)} }

// ToChartArgsOutputWithContext implements [ChartArgsInput].
func (a ChartArgs) ToChartArgsOutputWithContext(ctx context.Context) ChartArgsOutput {
	return ChartArgsOutput{impl.ResolveContext(ctx, a)}
}

// ChartArgsOutput is an output of resolved [ChartArgs].
type ChartArgsOutput struct{ *pulumi.OutputState }

// ElementType implements pulumi.Input.
func (ChartArgsOutput) ElementType() reflect.Type { return impl.ElemOf((*chartArgs)(nil)) }

// ToChartArgsOutput implements [ChartArgsInput].
func (o ChartArgsOutput) ToChartArgsOutput() ChartArgsOutput { return o }

// ToChartArgsOutputWithContext implements [ChartArgsInput].
func (o ChartArgsOutput) ToChartArgsOutputWithContext(context.Context) ChartArgsOutput { return o }

func init() { pulumi.RegisterOutputType(ChartArgsOutput{}) }
