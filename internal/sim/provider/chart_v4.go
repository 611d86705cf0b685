package provider

import (
	"cmp"
	"context"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// chartObjects returns the objects of a helm/v4 Chart.
func (k *Kubernetes) chartObjects(ctx context.Context, component *engine.Resource) ([]Object, error) {
	if yaml, ok := k.opts.Charts.SuppliedCharts[component.Name]; ok {
		return k.readYAML(ctx, yaml)
	}
	if err := requireKnown(component, "name", "namespace", "postRenderer", "includeHooks", "plainHttp"); err != nil {
		return nil, err
	}
	chart, err := k.chartOf(component, expand.ChartV4)
	if err != nil {
		return nil, err
	}
	inputs := component.Inputs
	chart.ReleaseName = cmp.Or(value.Text(inputs, "name"), component.Name)
	if chart.Namespace = value.Text(inputs, "namespace"); chart.Namespace == "" {
		namespace := k.defaultNamespace(component.Provider)
		if value.IsUnknown(namespace) {
			return nil, engine.Unknownf("it needs its provider's namespace, which only a cluster or cloud can give")
		}
		chart.Namespace = kinds.Namespace(value.Text(namespace))
	}
	if isTrue(inputs, "includeHooks") {
		if chart.Hooks = isSet(k.setting(component.Provider, "renderYamlToDirectory")); !chart.Hooks {
			k.run.Warn(component.String() + ": its hooks are left out, because IncludeHooks counts only when the provider sets renderYamlToDirectory")
		}
	}
	if command := value.Text(inputs, "postRenderer", "command"); command != "" {
		chart.PostRenderer = []string{command}
		args, _ := value.Items(value.At(inputs, "postRenderer", "args"))
		for _, arg := range args {
			chart.PostRenderer = append(chart.PostRenderer, value.Text(arg))
		}
	}
	response, err := k.renderChart(ctx, component, chart)
	if err != nil {
		return nil, err
	}
	return checkedObjects(documentsOf(response.Objects))
}
