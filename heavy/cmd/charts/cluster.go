package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes/scheme"
)

// A cluster is what templates learn from .Capabilities.
type cluster struct {
	KubeVersion string
	// APIVersions are served besides the built-in ones.
	APIVersions []string
	// Undiscovered leaves out the built-in kinds, as when the provider is given the API versions and asks no cluster.
	Undiscovered bool
}

// describeTo sets an installation's capabilities. crds have been created already.
func (c cluster) describeTo(install *action.Install, component component, crds []object) (restore func(), err error) {
	if install.KubeVersion, err = chartutil.ParseKubeVersion(c.KubeVersion); err != nil {
		return nil, fmt.Errorf("invalid Kubernetes version: %w", err)
	}
	install.APIVersions = slices.Concat(c.APIVersions, definedBy(crds))
	if !c.Undiscovered {
		install.APIVersions = append(install.APIVersions, served(version.MustParseGeneric(install.KubeVersion.Version))...)
	}
	// A dry run adds every API version that Helm has heard of, even removed ones. A real installation does not.
	known := chartutil.DefaultCapabilities.APIVersions
	if component == helmRelease {
		chartutil.DefaultCapabilities.APIVersions = nil
	}
	return func() { chartutil.DefaultCapabilities.APIVersions = known }, nil
}

// served returns what discovery finds in a new cluster of the given release: each "group/version"
// and each "group/version/Kind". Kubernetes' own types say when they came and went.
func served(release *version.Version) []string {
	// The aggregator's types are not in the scheme.
	found := map[string]bool{"apiregistration.k8s.io/v1": true, "apiregistration.k8s.io/v1/APIService": true}
	reached := func(major, minor int) bool { return release.AtLeast(version.MajorMinor(uint(major), uint(minor))) }
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		object, ok := reflect.New(goType).Interface().(interface {
			metav1.Object
			APILifecycleIntroduced() (major, minor int)
		})
		if !ok || !reached(object.APILifecycleIntroduced()) || strings.Contains(kind.Version, "alpha") {
			continue
		}
		if removed, ok := object.(interface{ APILifecycleRemoved() (major, minor int) }); ok && reached(removed.APILifecycleRemoved()) {
			continue
		}
		// Since Kubernetes 1.24, new beta APIs are off by default.
		if _, minor := object.APILifecycleIntroduced(); minor >= 24 && strings.Contains(kind.Version, "beta") {
			continue
		}
		found[kind.GroupVersion().String()], found[kind.GroupVersion().String()+"/"+kind.Kind] = true, true
	}
	return slices.Sorted(maps.Keys(found))
}

// crdsOf returns the objects in the crds folders of a chart and of the subcharts that the values enable.
func crdsOf(c *chart.Chart, values map[string]any) (objects []object, err error) {
	// Processing changes a chart, and the installation must do it for itself.
	if c, err = loadFiles(c.Raw); err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependenciesWithMerge(c, values); err != nil {
		return nil, err
	}
	for _, crd := range c.CRDObjects() {
		if objects, err = appendShared(objects, string(crd.File.Data), crd.Filename); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func definedBy(crds []object) (apiVersions []string) {
	for _, o := range crds {
		var crd struct {
			Spec struct {
				Group    string
				Names    struct{ Kind string }
				Versions []struct {
					Name   string
					Served bool
				}
			}
		}
		_ = json.Unmarshal(o.Fields, &crd) // a faulty CRD defines nothing, and it is for "lazyk8s check" to say why
		for _, v := range crd.Spec.Versions {
			if apiVersion := crd.Spec.Group + "/" + v.Name; v.Served {
				apiVersions = append(apiVersions, apiVersion, apiVersion+"/"+crd.Spec.Names.Kind)
			}
		}
	}
	return apiVersions
}
