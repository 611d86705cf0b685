package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/postrender"
	"helm.sh/helm/v3/pkg/release"
)

// A component is one of the provider's three ways to use a chart. They differ in many small rules.
type component string

const (
	chartV3     component = "helm/v3.Chart"
	chartV4     component = "helm/v4.Chart"
	helmRelease component = "helm/v3.Release"
)

type chartRequest struct {
	Component component
	Origin    origin
	// DependencyUpdate fetches missing dependencies by Chart.yaml, and ignores Chart.lock.
	DependencyUpdate bool

	ReleaseName, Namespace string
	ValueFiles             []valueFile
	// Values take precedence over ValueFiles.
	Values map[string]any
	// SkipSchema does not check the values against values.schema.json.
	SkipSchema bool

	Cluster cluster

	CRDs, Hooks, Tests bool
	// PostRenderer is a command and its arguments.
	PostRenderer []string
}

func (r chartRequest) expand(cache downloads, res *response) error {
	helm := newClient(r.Origin, cache)
	defer helm.close()
	path, err := helm.locate(r.Component)
	if err != nil {
		return err
	}
	values, err := r.values()
	if err != nil {
		return err
	}
	c, err := loader.Load(path)
	if err != nil {
		return err
	}
	res.Inputs = append(res.Inputs, path)
	for _, dependency := range c.Metadata.Dependencies {
		if folder, ok := localFolder(path, dependency); ok {
			res.Inputs = append(res.Inputs, folder)
		}
	}
	if r.Component != chartV3 && c.Metadata.Type == "library" {
		return fmt.Errorf("%s is a library chart, which cannot be installed", c.Name())
	}
	if c, err = r.withDependencies(helm, c, path, res); err != nil {
		return err
	}
	if c.Metadata.Deprecated {
		res.warnf("chart %s is deprecated", c.Name())
	}
	res.Chart.Name, res.Chart.Version, res.Chart.AppVersion = c.Name(), c.Metadata.Version, c.Metadata.AppVersion
	if res.Objects, err = r.render(c, values, res); err != nil {
		return err
	}
	for i, o := range res.Objects {
		// Helm's name for a template starts with the chart's name. The file's own path is more useful.
		_, inChart, _ := strings.Cut(o.Source, "/")
		if file := filepath.Join(r.Origin.Chart, inChart); inChart != "" && exists(file) {
			res.Objects[i].Source = file
		}
	}
	return nil
}

func (r chartRequest) render(c *chart.Chart, values map[string]any, res *response) ([]object, error) {
	// With no REST client in its configuration, Helm has no way to reach a cluster.
	install := action.NewInstall(&action.Configuration{Log: func(string, ...any) {}})
	install.ClientOnly, install.DryRun, install.DryRunOption = true, true, "client"
	install.ReleaseName, install.Namespace = r.ReleaseName, r.Namespace
	install.SkipSchemaValidation = r.SkipSchema
	// A real installation creates the CRDs first and on their own: templates see them, and the post-renderer does not.
	install.IncludeCRDs = r.CRDs && r.Component != helmRelease
	var objects []object
	var err error
	if r.CRDs && r.Component == helmRelease {
		if objects, err = crdsOf(c, values); err != nil {
			return nil, err
		}
	}
	restore, err := r.Cluster.describeTo(install, r.Component, objects)
	if err != nil {
		return nil, err
	}
	defer restore()
	if len(r.PostRenderer) > 0 {
		if install.PostRenderer, err = postrender.NewExec(r.PostRenderer[0], r.PostRenderer[1:]...); err != nil {
			return nil, err
		}
	}

	rendered, err := install.Run(c, values)
	if err != nil {
		return nil, err
	}
	manifest, err := decode(rendered.Manifest, c.Name())
	if err != nil {
		return nil, err
	}
	objects = append(objects, manifest...)
	var leftOut []string
	for _, hook := range rendered.Hooks {
		if !r.Tests && slices.Contains(hook.Events, release.HookTest) {
			continue
		}
		if !r.Hooks {
			leftOut = append(leftOut, hook.Kind+" in "+hook.Path)
			continue
		}
		if objects, err = appendShared(objects, hook.Manifest, hook.Path); err != nil {
			return nil, err
		}
	}
	if leftOut != nil && r.Component == chartV4 {
		res.warnf("a helm/v4 Chart leaves out Helm's hooks, so Pulumi never creates these: %s. If the chart needs them, use a helm/v3 Release",
			strings.Join(slices.Compact(leftOut), ", "))
	}
	return objects, nil
}

func appendShared(objects []object, text, source string) ([]object, error) {
	more, err := decode(text, source)
	for _, o := range more {
		o.Shared = true
		objects = append(objects, o)
	}
	return objects, err
}
