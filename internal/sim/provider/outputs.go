package provider

import (
	"encoding/base64"
	"reflect"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

var serviceKind = object.GroupKind{Kind: "Service"}

// liveState returns the state that a cluster would give a Kubernetes resource.
func (k *Kubernetes) liveState(r *engine.Resource) (engine.State, error) {
	objects, err := k.objectsOf(r)
	if err != nil {
		return engine.State{}, err
	}
	k.learnDefinitions(objects)
	if len(objects) != 1 || objects[0].Listed {
		return engine.State{Outputs: value.MergeFields(r.Inputs, nil)}, nil
	}
	o := objects[0]
	if k.mayBeNamespaced(o) {
		o = o.withMetadata("namespace", kinds.DefaultNamespace)
	}

	state := value.MergeFields(assignedByCluster(o, k.run.StandIns), o.Fields)
	state["status"] = value.Unknown{}
	if o.GroupKind() == serviceKind {
		state["spec"] = withPortDefaults(state["spec"], k.run.StandIns)
	}
	state = withAssigned(state, k.deployed(r), k.run.StandIns)
	if data := secretData(o); data != nil {
		state["data"] = data
	}
	outputs, _ := RespellKeys(value.MergeFields(state, k.clusterObject(o))).(map[string]any)
	return engine.State{ID: o.Path(), Outputs: outputs}, nil
}

// assignedByCluster returns the nested fields that a cluster fills in when the object leaves them out.
func assignedByCluster(o Object, s StandIns) map[string]any {
	fields := map[string]any{"metadata": map[string]any{
		"name":              s.Text, // for a generateName
		"uid":               s.Text,
		"resourceVersion":   s.Text,
		"creationTimestamp": s.Time,
		"generation":        s.Number,
	}}
	switch o.GroupKind() {
	case serviceKind:
		if value.Text(o.Fields, "spec", "type") != "ExternalName" {
			fields["spec"] = map[string]any{"type": "ClusterIP", "clusterIP": s.IP, "clusterIPs": []any{s.IP}}
		}
	case object.GroupKind{Kind: "PersistentVolumeClaim"}:
		fields["spec"] = value.Nest(s.Text, "volumeName")
	case object.GroupKind{Kind: "Pod"}:
		fields["spec"] = value.Nest(s.Text, "nodeName")
	}
	return fields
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
		} else if value.IsUnknown(v) {
			return v // the program's input is unknown, and may have changed
		} else if fields, ok := value.Fields(v); ok {
			for key, field := range fields {
				fields[key] = fill(field, value.At(deployed, key))
			}
			return fields
		} else if items, ok := value.Items(v); ok {
			others, _ := value.Items(deployed)
			for i := range min(len(items), len(others)) {
				// A Service's port keeps its nodePort only while it keeps its number.
				if reflect.DeepEqual(object.At(items[i], "port"), object.At(others[i], "port")) {
					items[i] = fill(items[i], others[i])
				}
			}
			return items
		} else if s.Is(value.Reveal(v)) {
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

// withPortDefaults returns a Service's spec with what the cluster adds to each port.
func withPortDefaults(spec any, s StandIns) any {
	ports, ok := value.Items(value.At(spec, "ports"))
	if !ok {
		return spec
	}
	for i, port := range ports {
		defaults := map[string]any{"protocol": "TCP", "targetPort": value.At(port, "port")}
		if serviceType := value.Text(spec, "type"); serviceType == "NodePort" || serviceType == "LoadBalancer" {
			defaults["nodePort"] = s.Number
		}
		ports[i] = value.Merge(defaults, port)
	}
	return value.Merge(spec, value.Nest(ports, "ports"))
}

// secretData returns a Secret's data as the API server returns it, with stringData folded in, or nil.
func secretData(o Object) any {
	if !o.HoldsSecretData("data") {
		return nil
	}
	if value.Contains[value.Unknown](o.Fields) || value.Text(o.Fields, "type") == "kubernetes.io/service-account-token" {
		return value.Secret{Value: value.Unknown{}}
	}
	data := map[string]any{}
	stringData, _ := value.Fields(o.Fields["stringData"])
	for key, text := range stringData {
		data[key] = base64.StdEncoding.EncodeToString([]byte(value.Text(text)))
	}
	return value.Conceal(value.Merge(o.Fields["data"], data))
}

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
	outputs, _ := RespellKeys(o.Fields).(map[string]any)
	return outputs
}
