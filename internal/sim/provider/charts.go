package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// ReleaseType is the type token of a Helm Release.
const ReleaseType = "kubernetes:helm.sh/v3:Release"

// Charts says where the objects of Helm charts and kustomizations come from.
type Charts struct {
	// SuppliedCharts holds a chart's YAML by its name, and SuppliedKustomizations by its directory.
	SuppliedCharts, SuppliedKustomizations map[string]string
}

// chartObjects returns the objects of a helm/v4 Chart.
func (k *Kubernetes) chartObjects(ctx context.Context, component *engine.Resource) ([]Object, error) {
	return k.chart(ctx, component.Name)
}

// kustomizationObjects returns the objects of a kustomize/v2 Directory.
func (k *Kubernetes) kustomizationObjects(ctx context.Context, component *engine.Resource) ([]Object, error) {
	if err := requireKnown(component, "directory"); err != nil {
		return nil, err
	}
	return k.kustomization(ctx, value.Text(component.Inputs, "directory"))
}

// helmTemplate answers the function that a helm/v3 Chart calls.
func (k *Kubernetes) helmTemplate(ctx context.Context, call engine.Call) (map[string]any, error) {
	var opts struct {
		Release   string `json:"release_name"`
		Namespace string `json:"namespace"`
	}
	if err := json.Unmarshal([]byte(value.Text(call.Args, "jsonOpts")), &opts); err != nil {
		return nil, fmt.Errorf("the options of function %s: %w", call.Token, err)
	}
	objects, err := k.chart(ctx, opts.Release)
	return k.functionResult(objects, opts.Namespace), err
}

// kustomizeDirectory answers the function that a kustomize Directory calls.
func (k *Kubernetes) kustomizeDirectory(ctx context.Context, call engine.Call) (map[string]any, error) {
	objects, err := k.kustomization(ctx, value.Text(call.Args, "directory"))
	return k.functionResult(objects, ""), err
}

// previewRelease returns no state, so the outputs of a Release are unknown unless the user supplies them.
func (*Kubernetes) previewRelease(context.Context, *engine.Resource) (engine.State, error) {
	return engine.State{}, nil
}

// releaseObjects returns no objects, since only Helm knows what a Release installs.
func (*Kubernetes) releaseObjects(*engine.Resource) []Object { return nil }

func (k *Kubernetes) chart(ctx context.Context, name string) ([]Object, error) {
	yaml, ok := k.opts.Charts.SuppliedCharts[name]
	if !ok {
		return nil, engine.Unknownf("there is no YAML for Helm chart %q", name)
	}
	return k.readYAML(ctx, yaml)
}

func (k *Kubernetes) kustomization(ctx context.Context, directory string) ([]Object, error) {
	yaml, ok := k.opts.Charts.SuppliedKustomizations[directory]
	if !ok {
		return nil, engine.Unknownf("there is no YAML for kustomization %q", withoutCredentials(directory))
	}
	return k.readYAML(ctx, yaml)
}

var credentials = regexp.MustCompile(`[^/]*@|\?.*`)

// withoutCredentials drops the user information and query from a path that may be a URL.
func withoutCredentials(path string) string { return credentials.ReplaceAllString(path, "") }
