package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// ReleaseType is the type token of a Helm Release.
const ReleaseType = "kubernetes:helm.sh/v3:Release"

// A release is what Helm would install for a Release resource.
type release struct {
	name, namespace string
	version         string // the chart's, if Helm has read it
	files           []any  // the content of each values file
	objects         []Object
}

// release returns what is known of a Release, which is nothing for any other resource.
func (k *Kubernetes) release(r *engine.Resource) release {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.releases[r]
}

// InRelease reports whether Helm installs the object for a Release, so that it is no Pulumi resource of its own.
func (o Object) InRelease() bool { return o.Resource != nil && o.Resource.Type == ReleaseType }

// previewRelease works out what a Release installs, and returns the state that it would then have.
func (k *Kubernetes) previewRelease(ctx context.Context, r *engine.Resource) (engine.State, error) {
	if r.Read {
		return engine.State{}, nil
	}
	textOf := func(input any) string {
		if value.IsUnknown(input) {
			return k.run.StandIns.Text
		}
		return value.Text(input)
	}
	// The provider adds a random suffix to a name that it makes up.
	name := cmp.Or(textOf(r.Inputs["name"]), k.opts.Prior.Names[r.URN], r.Name)
	namespace := textOf(r.Inputs["namespace"])
	if namespace == "" {
		namespace = kinds.Namespace(textOf(k.defaultNamespace(r.Provider)))
	}
	status := map[string]any{
		"name": name, "namespace": namespace, "status": "deployed", "revision": k.run.StandIns.Number,
		"chart": k.run.StandIns.Text, "version": k.run.StandIns.Text, "appVersion": k.run.StandIns.Text,
	}
	installed := release{name: name, namespace: namespace}
	if err := k.install(ctx, r, &installed, status); err != nil {
		return engine.State{}, fmt.Errorf("%s: %w", r, err)
	}
	k.learnDefinitions(installed.objects)
	k.mu.Lock()
	k.releases[r] = installed
	k.mu.Unlock()
	outputs := map[string]any{"name": name, "namespace": namespace, "version": status["version"], "status": status}
	return engine.State{ID: kinds.Path(namespace, name), Outputs: value.MergeFields(r.Inputs, outputs), Overridable: true}, nil
}

// install completes a release that has its name and namespace, and adds what it learns of the chart to the status.
func (k *Kubernetes) install(ctx context.Context, r *engine.Resource, installed *release, status map[string]any) (err error) {
	if yaml, ok := k.opts.Charts.SuppliedCharts[r.Name]; ok {
		installed.version = yaml // other YAML stands for another version of the chart
		installed.objects, err = k.readYAML(ctx, yaml)
		return err
	}
	if err := requireKnown(r, "postrender", "disableWebhooks"); err != nil {
		return err
	}
	chart, err := k.chartOf(r, expand.Release)
	if err != nil {
		return err
	}
	// In spite of its name, disableWebhooks is Helm's --no-hooks.
	chart.ReleaseName, chart.Namespace, chart.Hooks = installed.name, installed.namespace, !isTrue(r.Inputs, "disableWebhooks")
	if command := value.Text(r.Inputs, "postrender"); command != "" {
		chart.PostRenderer = []string{command}
	}
	// A Release also takes the name of a repository in place of its URL.
	if _, err := url.ParseRequestURI(chart.Origin.Repo); err != nil || isOCI(chart.Origin.Chart) {
		if chart.Origin.Repo != "" && !strings.Contains(chart.Origin.Chart, "/") {
			chart.Origin.Chart = chart.Origin.Repo + "/" + chart.Origin.Chart
		}
		chart.Origin.Repo = ""
	}
	if installed.files, err = k.valuesFiles(r); err != nil {
		return err
	}
	if reused, upgraded := k.opts.Prior.Upgrades[r.URN]; upgraded {
		upgrade := *r
		upgrade.Inputs = maps.Clone(r.Inputs)
		upgrade.Inputs["values"], upgrade.Inputs["valueYamlFiles"] = layered(reused, installed.files, r.Inputs["values"]), nil
		r, chart.Hooks = &upgrade, !isTrue(r.Inputs, "disableCRDHooks")
	}
	response, err := k.renderChart(ctx, r, chart)
	if err != nil {
		return err
	}
	status["chart"], status["version"], status["appVersion"] = response.Chart.Name, response.Chart.Version, response.Chart.AppVersion
	installed.version = response.Chart.Version

	// Each document is checked on its own, since a hook may have the name of another object.
	for i, document := range documentsOf(response.Objects) {
		checked, err := checkedObjects([]manifest.Object{document})
		if err != nil {
			return err
		}
		for _, o := range checked {
			o.shared = response.Objects[i].Shared
			installed.objects = append(installed.objects, o)
		}
	}
	return nil
}

// valuesFiles returns the content of a Release's values files.
func (k *Kubernetes) valuesFiles(r *engine.Resource) (trees []any, err error) {
	if err := requireKnown(r, "valueYamlFiles"); err != nil {
		return nil, err
	}
	files, _ := value.Items(r.Inputs["valueYamlFiles"])
	for _, file := range files {
		content, err := k.readFile(file)
		if err != nil {
			return nil, err
		}
		tree, _ := parseValues(content) // Helm reports a file that is not YAML
		if value.Contains[value.Secret](file) {
			tree = value.Conceal(tree)
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

// layered returns a Release's values over those of its files, and those over the reused ones.
func layered(reused map[string]any, files []any, own any) any {
	var values any = value.MergeFields(reused, nil)
	for _, layer := range append(slices.Clip(files), own) {
		if layer != nil {
			values = value.Merge(values, layer)
		}
	}
	return values
}

// releaseObjects returns the objects that Helm installs for a Release.
func (k *Kubernetes) releaseObjects(r *engine.Resource) []Object {
	installed := k.release(r)
	objects := make([]Object, len(installed.objects))
	for i, o := range installed.objects {
		if o.Resource = r; k.mayBeNamespaced(o) {
			o = o.withMetadata("namespace", installed.namespace)
		}
		objects[i] = o.withSecretData()
	}
	return objects
}

// withoutRepeats leaves out a Release's hook or CRD if the cluster gets that object anyway.
// Helm skips a CRD that exists, and a hook gives way to the object that follows it.
func withoutRepeats(objects []Object) []Object {
	type identity struct {
		provider *engine.Resource
		object.Key
	}
	seen := map[identity]bool{}
	for _, o := range objects {
		if !o.shared && !o.Patch {
			seen[identity{o.Resource.Provider, o.Key()}] = true
		}
	}
	return slices.DeleteFunc(objects, func(o Object) bool {
		id := identity{o.Resource.Provider, o.Key()}
		repeated := o.shared && o.Name != "" && seen[id]
		seen[id] = seen[id] || o.shared
		return repeated
	})
}
