package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
)

// Charts says where the objects of Helm charts and kustomizations come from.
type Charts struct {
	// SuppliedCharts holds a chart's YAML by its name, and SuppliedKustomizations by its directory.
	SuppliedCharts, SuppliedKustomizations map[string]string
	// Expand gives the objects of all the others. If it is nil, they are unknown.
	Expand expand.Func
	// Cluster is what templates are told about the cluster.
	Cluster expand.Cluster
}

// expand asks Helm or Kustomize. label names the resource in warnings.
func (k *Kubernetes) expand(ctx context.Context, label string, request expand.Request) (expand.Response, error) {
	if k.opts.Charts.Expand == nil {
		return expand.Response{}, engine.Unknownf("there is no YAML for %s", label)
	}
	if request.Chart != nil {
		request.Chart.SkipSchema = request.Chart.SkipSchema || k.run.WithoutSecrets // it may refuse a stand-in
	}
	response, err := k.opts.Charts.Expand(ctx, request)
	for _, warning := range response.Warnings {
		k.run.Warn(label + ": " + warning)
	}
	if err == nil && response.Error != "" {
		err = errors.New(response.Error)
	}
	return response, err
}

// renderChart renders a helm/v4 Chart or a Release.
func (k *Kubernetes) renderChart(ctx context.Context, r *engine.Resource, chart expand.Chart) (expand.Response, error) {
	values, err := k.readValues(r)
	if err != nil {
		return expand.Response{}, err
	}
	chart.Cluster, chart.Values, chart.ValueFiles = k.opts.Charts.Cluster, values.inline, values.files
	response, err := k.expand(ctx, r.String(), expand.Request{Chart: &chart})
	if len(values.unknown) == 0 || errors.As(err, new(engine.UnknownError)) {
		return response, err
	}
	slices.Sort(values.unknown)
	cause := "only a cluster or cloud can give " + strings.Join(slices.Compact(values.unknown), ", ")
	if err != nil {
		return response, engine.Unknownf("%s, and the chart does not render with a placeholder: %v", cause, err)
	}
	k.run.Assume(r, r.String()+": "+cause+", so the chart was rendered with a placeholder text. A template that tests such a value may decide otherwise in a deployment")
	return response, nil
}

func documentsOf(objects []expand.Object) []manifest.Object {
	documents := make([]manifest.Object, len(objects))
	for i, o := range objects {
		documents[i] = manifest.Object{Fields: o.Fields, Position: manifest.Position{Source: o.Source}}
	}
	return documents
}

// typedObjects leaves out the documents that lack a kind or an apiVersion, as the provider's functions do.
func (k *Kubernetes) typedObjects(label string, documents []expand.Object) []Object {
	var objects []Object
	for _, document := range documents {
		o := identify(document.Fields)
		if o.Source.Source = document.Source; o.Kind != "" && o.APIVersion != "" {
			objects = append(objects, o)
		} else {
			k.run.Warn(fmt.Sprintf("%s: a document from %s has no kind or no apiVersion, so the provider leaves it out", label, o.Source))
		}
	}
	return objects
}
