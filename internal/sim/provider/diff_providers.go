package provider

import (
	"cmp"
	"os"
	"reflect"
	"slices"

	"golang.org/x/mod/semver"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// ProviderType is the type token of a Kubernetes provider.
const ProviderType = "pulumi:providers:" + Package

// clusterSettings choose a provider's cluster.
var clusterSettings = []string{"kubeconfig", "context", "cluster"}

// A ConfigDiff is the answer of [Kubernetes.DiffConfig]. It names settings and holds no values, since a kubeconfig has credentials.
type ConfigDiff struct {
	// Changed are the settings that say where objects go, and differ.
	Changed []string
	// Replace are those for which the provider takes the two to be different clusters, so that every resource is replaced.
	Replace []string
	// Uncertain is true if that rests on an unknown value.
	Uncertain bool
	// Settled is true if both are known to be for one cluster, whatever has changed.
	Settled bool
}

// DiffConfig compares a provider of an earlier run with one of this run. The default provider is nil.
func (k *Kubernetes) DiffConfig(before *Kubernetes, old, next *engine.Resource) (d ConfigDiff) {
	changed := func(key string) bool {
		was, is := before.setting(old, key), k.setting(next, key)
		if was == nil && k.isAmbientKubeconfig(next, key) || is == nil && before.isAmbientKubeconfig(old, key) {
			return false
		}
		return !Same(was, is) || value.IsUnknown(is) && !slices.Equal(settingSources(old, key), settingSources(next, key))
	}
	d.Changed = slices.DeleteFunc(append(slices.Clone(clusterSettings), "clusterIdentifier", "renderYamlToDirectory"), func(key string) bool { return !changed(key) })
	if before.setting(old, "clusterIdentifier") != nil && k.setting(next, "clusterIdentifier") != nil {
		if d.Settled = !changed("clusterIdentifier"); d.Settled {
			return d
		}
		d.Replace = append(d.Replace, "clusterIdentifier")
	}
	if changed("renderYamlToDirectory") {
		d.Replace = append(d.Replace, "renderYamlToDirectory")
	}
	moved := slices.DeleteFunc(slices.Clone(clusterSettings), func(key string) bool { return !changed(key) })
	if len(moved) == 0 {
		d.Settled = d.Replace == nil
		return d
	}
	from, wasKnown := before.activeCluster(old)
	to, isKnown := k.activeCluster(next)
	switch {
	case wasKnown && from == nil || isKnown && to == nil:
	case !wasKnown || !isKnown:
		d.Replace, d.Uncertain = append(d.Replace, moved...), d.Replace == nil
	case !reflect.DeepEqual(from, to):
		d.Replace = append(d.Replace, moved...)
	default:
		d.Settled = d.Replace == nil
	}
	return d
}

// settingSources names the resources whose outputs a provider's setting uses.
func settingSources(provider *engine.Resource, key string) (names []string) {
	if provider != nil {
		for _, r := range provider.PropertyDependencies[key] {
			names = append(names, r.URN)
		}
	}
	return names
}

// activeCluster returns the entry of a provider's cluster in its kubeconfig setting, or nil if there is none.
func (k *Kubernetes) activeCluster(provider *engine.Resource) (entry map[string]any, known bool) {
	if !isSet(k.setting(provider, "kubeconfig")) {
		return nil, true
	}
	if slices.ContainsFunc(clusterSettings, func(key string) bool { return value.IsUnknown(k.setting(provider, key)) }) {
		return nil, false
	}
	config := parseKubeconfigs(k.kubeconfigs(provider))
	if len(config.clusters) == 0 {
		return nil, false // the file is on the machine that deploys, or the text is encrypted
	}
	context, found := config.contexts[cmp.Or(value.Text(k.setting(provider, "context")), config.current)]
	if !found {
		return nil, true
	}
	return config.clusters[cmp.Or(value.Text(k.setting(provider, "cluster")), context.Cluster)], true
}

// isAmbientKubeconfig reports whether a setting is only the SDK's copy of $KUBECONFIG, which the machine that deploys need not have.
func (k *Kubernetes) isAmbientKubeconfig(provider *engine.Resource, key string) bool {
	ambient := os.Getenv("KUBECONFIG")
	return key == "kubeconfig" && ambient != "" && value.Text(k.setting(provider, key)) == ambient
}

// Adopts reports whether creating r succeeds although its object exists.
func (k *Kubernetes) Adopts(r *engine.Resource) bool {
	if r.Type == ReleaseType {
		return isTrue(r.Inputs, "takeOwnership")
	}
	version := "v" + r.Options.Version
	alwaysUpserts := semver.IsValid(version) && semver.Compare(version, "v4.29.0") < 0
	return k.rendersYAML(r.Provider) || k.uses(r.Provider, serverSideApply) && (alwaysUpserts || k.uses(r.Provider, upsert))
}

// HasServer reports whether an API server sees what r's provider sends.
func (k *Kubernetes) HasServer(r *engine.Resource) bool { return !k.rendersYAML(r.Provider) }
