package provider

import (
	"encoding/base64"
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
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
	o.Fields, _ = value.Rewrite(o.Fields, withoutNulls).(map[string]any) // to the API server they are unset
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
	outputs, _ := withUnderscoredKeys(value.MergeFields(state, k.clusterObject(o))).(map[string]any)
	return engine.State{ID: o.Path(), Outputs: outputs}, nil
}

// withoutNulls drops the null fields of a map that the caller owns.
func withoutNulls(v any) any {
	fields, _ := v.(map[string]any)
	maps.DeleteFunc(fields, func(_ string, field any) bool { return field == nil })
	return v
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
