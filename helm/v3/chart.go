package helm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

type childList = children.List

// A Chart deploys the objects of a Helm chart, as `helm template` renders them.
type Chart struct {
	pulumi.ResourceState

	// Ready holds all the children, for pulumi.DependsOnInputs. pulumi.DependsOn on the chart waits for them too.
	Ready pulumi.ResourceArrayOutput
	// Resources is an output of map[string]pulumi.Resource, with the keys of yaml.ConfigFile.
	Resources pulumi.Output

	childList
}

// NewChart renders a chart once its arguments are known, and registers its objects.
// If a field of a child contains one of the secret values, that field is secret too.
func NewChart(ctx *pulumi.Context, name string, args ChartArgs, opts ...pulumi.ResourceOption) (*Chart, error) {
	chart := new(Chart)
	opts = append(slices.Clip(opts), impl.Aliases([]string{"kubernetes:helm.sh/v2:Chart"}))
	gate, err := children.NewGate(ctx, chart, opts)
	if err != nil {
		return nil, err
	}
	if err := ctx.RegisterComponentResource("kubernetes:helm.sh/v3:Chart", name, chart, opts...); err != nil {
		return nil, err
	}
	chart.Resources, chart.childList, err = children.Expand(ctx, gate, fmt.Sprintf("Chart %q", name), args.ToChartArgsOutput(), opts,
		func(resolved any) (children.Expansion, error) {
			if err := resolved.(chartArgs).checkDependencies(); err != nil {
				return children.Expansion{}, err
			}
			r, err := resolved.(chartArgs).expansion(name)
			if err == nil {
				err = r.NoteSecrets(ctx, args.Values) // only the inputs say which of them are secret
			}
			return r, err
		})
	if err != nil {
		return nil, err
	}
	chart.Ready = chart.Children().ApplyT(func(all []kubernetes.Child) (resources []pulumi.Resource) {
		for _, child := range all {
			resources = append(resources, child.Resource)
		}
		return resources
	}).(pulumi.ResourceArrayOutput)
	return chart, nil
}

func (a chartArgs) expansion(name string) (children.Expansion, error) {
	if a.ResourcePrefix != "" {
		name = a.ResourcePrefix + "-" + name
	}
	options, err := json.Marshal(struct {
		chartArgs
		ReleaseName string `json:"release_name,omitempty"`
	}{a, name})
	if unsupported := new(json.UnsupportedTypeError); errors.As(err, &unsupported) {
		return children.Expansion{}, fmt.Errorf("one of its Values has the type %s, which cannot be written as JSON", unsupported.Type)
	} else if err != nil {
		// The error may quote the value.
		return children.Expansion{}, errors.New("one of its Values cannot be written as JSON")
	}
	return children.Expansion{
		Function: "kubernetes:helm:template",
		Args:     pulumi.Map{"jsonOpts": pulumi.String(options)},
		Settings: children.Settings{Transformations: a.Transformations, SkipAwait: a.SkipAwait, Prefix: a.ResourcePrefix},
	}, nil
}

// GetResource returns an output of a child, or of nil. The gvk is like
// "apps/v1/Deployment". kubernetes.Lookup is the typed way.
func (c *Chart) GetResource(gvk, name, namespace string) kubernetes.AnyOutput {
	return impl.AsAny(c.Resources.ApplyT(func(byKey any) any {
		return children.Find(byKey.(map[string]pulumi.Resource), gvk, name, namespace)
	}))
}
