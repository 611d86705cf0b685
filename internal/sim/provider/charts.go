package provider

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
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

// expand asks Helm or Kustomize. label names the resource in warnings, and no message shows the secrets.
func (k *Kubernetes) expand(ctx context.Context, label string, request expand.Request, secrets conceal.Secrets) (expand.Response, error) {
	if k.opts.Charts.Expand == nil {
		return expand.Response{}, engine.Unknownf("there is no YAML for %s", label)
	}
	response, err := k.opts.Charts.Expand(ctx, request)
	for _, warning := range response.Warnings {
		k.run.Warn(label + ": " + secrets.Redact(warning))
	}
	if err == nil && response.Error != "" {
		err = errors.New(secrets.Redact(response.Error))
	}
	return response, err
}

// renderChart renders a helm/v4 Chart or a Release, and marks each field that depends on a secret value.
func (k *Kubernetes) renderChart(ctx context.Context, r *engine.Resource, chart expand.Chart) (expand.Response, error) {
	values, err := k.readValues(r)
	if err != nil {
		return expand.Response{}, err
	}
	chart.Cluster = k.opts.Charts.Cluster
	chart.Values, chart.ValueFiles = values.plain.inline, values.plain.files
	response, err := k.expand(ctx, r.String(), expand.Request{Chart: &chart}, values.secrets)
	if err := values.explainUnknowns(err, func(message string) { k.run.Warn(r.String() + ": " + message) }); err != nil {
		return expand.Response{}, err
	}
	if values.secrets.IsEmpty() {
		return response, nil
	}
	chart.Values, chart.ValueFiles = values.decoy.inline, values.decoy.files
	if decoy, ok := k.renderDecoy(ctx, r.String(), chart); ok {
		values.secrets.Compare(fieldsOf(response.Objects), fieldsOf(decoy.Objects))
	}
	for _, o := range response.Objects {
		values.secrets.Mark(o.Fields, value.Conceal)
	}
	return response, nil
}

// renderDecoy renders a chart whose secrets have been replaced. It drops Helm's messages, which could quote a decoy.
func (k *Kubernetes) renderDecoy(ctx context.Context, label string, chart expand.Chart) (expand.Response, bool) {
	chart.SkipSchema = true
	response, err := k.opts.Charts.Expand(ctx, expand.Request{Chart: &chart})
	if err != nil || response.Error != "" {
		k.run.Warn(label + ": the chart does not render with other text in place of its secret values, so they are masked only where " +
			"they show as plain text or base64. A field that holds a hash or a part of one is not masked.")
		return expand.Response{}, false
	}
	return response, true
}

func fieldsOf(objects []expand.Object) []map[string]any {
	fields := make([]map[string]any, len(objects))
	for i, o := range objects {
		fields[i] = o.Fields
	}
	return fields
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

var credentials = regexp.MustCompile(`[^/]*@|\?.*`)

// withoutCredentials drops the user information and query from a path that may be a URL.
func withoutCredentials(path string) string { return credentials.ReplaceAllString(path, "") }
