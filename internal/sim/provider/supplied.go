package provider

import (
	"reflect"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// This file finds the live state that the user supplied in place of a cluster.

// ReadCluster reads YAML for [Options.Cluster]. Errors name the source.
func ReadCluster(source string, yaml []byte) ([]map[string]any, error) {
	objects, err := manifest.Decode(source, yaml, manifest.Options{})
	if err == nil {
		objects, err = manifest.Flatten(objects, nil)
	}
	if err == nil {
		_, err = manifest.Identify(objects)
	}
	cluster := make([]map[string]any, len(objects))
	for i, o := range objects {
		cluster[i] = o.Fields
	}
	return cluster, err
}

// clusterObject returns what is supplied for the live state of o, or nil.
func (k *Kubernetes) clusterObject(o Object) map[string]any {
	var state map[string]any
	for _, fields := range k.opts.Cluster {
		if object.IDOf(fields).Key() == o.Key() {
			state = value.MergeFields(state, fields)
		}
	}
	o.Fields = state
	return o.withSecretData().Fields
}

// read returns what is supplied for a resource that the program reads, or nil. Its ID is "namespace/name" or "name".
func (k *Kubernetes) read(r *engine.Resource) map[string]any {
	var o Object
	o.APIVersion, o.Kind = typeOf(r.Type)
	if namespace, name, ok := strings.Cut(r.ID, "/"); ok {
		o.Namespace, o.Name = namespace, name
	} else if o.Name = r.ID; k.mayBeNamespaced(o) {
		o.Namespace = value.Text(k.defaultNamespace(r.Provider))
	}
	if o.Fields = k.clusterObject(o); o.Fields == nil {
		return k.deployed(r)
	}
	if o.HoldsSecretData("data") {
		o.Fields["data"] = secretData(o)
	}
	outputs, _ := withUnderscoredKeys(o.Fields).(map[string]any)
	return outputs
}

// deployed returns a resource's state in an exported stack, or nil.
func (k *Kubernetes) deployed(r *engine.Resource) map[string]any {
	for _, urn := range append([]string{r.URN}, r.Aliases...) {
		if state := k.opts.Deployed[urn]; state != nil {
			return state
		}
	}
	return nil
}

// withAssigned returns a state with its stand-ins and its status taken from the deployed one, which may be nil.
func withAssigned(state, deployed map[string]any, s StandIns) map[string]any {
	var fill func(v, deployed any) any
	fill = func(v, deployed any) any {
		if deployed == nil {
			return v
		}
		if fields, ok := value.Fields(v); ok {
			for key, field := range fields {
				fields[key] = fill(field, value.At(deployed, key))
			}
			return fields
		}
		if items, ok := value.Items(v); ok {
			others, _ := value.Items(deployed)
			for i := range min(len(items), len(others)) {
				// A Service's port keeps its nodePort only while it keeps its number.
				if reflect.DeepEqual(object.At(items[i], "port"), object.At(others[i], "port")) {
					items[i] = fill(items[i], others[i])
				}
			}
			return items
		}
		if s.Is(value.Reveal(v)) {
			return deployed
		}
		return v
	}
	if deployed == nil {
		return state
	}
	state, _ = fill(state, deployed).(map[string]any)
	if status := deployed["status"]; status != nil {
		state["status"] = status
	}
	return state
}
