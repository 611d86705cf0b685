package monitor

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
)

// settle gives a custom resource its ID and outputs. Outputs that are left out are unknown.
func (m *Monitor) settle(r *Resource, secretOutputs []string) {
	supplied, isSupplied := m.opts.Supplied.Outputs[Key{r.Type, r.Name}]
	switch {
	case r.IsProvider():
		r.id, r.outputs = "provider", mergeFields(r.Inputs, nil)
	case r.IsKubernetes() && r.Read:
		r.outputs = m.clusterObjectByID(r.Type, r.id, r.Provider)
	case r.IsKubernetes():
		r.id, r.outputs = m.liveState(r)
	case isSupplied:
		r.id, r.outputs = cmp.Or(text(supplied, "id"), r.id), mergeFields(r.Inputs, supplied)
	case r.Type == stackReferenceType:
		// The SDK needs a map here. The entry makes the map unknown, and missing entries are unknown anyway.
		r.outputs = nest(Unknown{}, "outputs", standInText)
	}
	if r.outputs == nil {
		// An untyped resource gathers its outputs in one map, which would otherwise be known and empty.
		r.outputs = nest(Unknown{}, standInText)
	}
	for _, key := range secretOutputs {
		if output, ok := r.outputs[key]; ok {
			r.outputs[key] = conceal(output)
		}
	}
}

// liveState returns the ID and the state that a cluster would give a Kubernetes resource.
func (m *Monitor) liveState(r *Resource) (id string, state map[string]any) {
	objects := m.objectsOf(r)
	m.learnScopes(objects)
	if len(objects) != 1 || objects[0].Listed {
		return "", mergeFields(r.Inputs, nil)
	}
	o := objects[0]
	if m.isNamespaced(o) {
		o = o.withMetadata("namespace", kinds.DefaultNamespace)
	}

	state = mergeFields(assignedByCluster(o), o.Fields)
	state["status"] = Unknown{}
	if o.groupKind() == (groupKind{"", "Service"}) {
		state["spec"] = withPortDefaults(state["spec"])
	}
	if data := secretData(o); data != nil {
		state["data"] = data
	}
	return o.Path(), mergeFields(state, m.clusterObject(o))
}

// assignedByCluster returns the nested fields that a cluster fills in when the object leaves them out.
func assignedByCluster(o Object) map[string]any {
	fields := map[string]any{"metadata": map[string]any{
		"uid":               standInText,
		"resourceVersion":   standInText,
		"creationTimestamp": standInText,
		"generation":        float64(standInNumber),
	}}
	switch o.groupKind() {
	case groupKind{"", "Service"}:
		if text(o.Fields, "spec", "type") != "ExternalName" {
			fields["spec"] = map[string]any{"type": "ClusterIP", "clusterIP": standInText, "clusterIPs": []any{standInText}}
		}
	case groupKind{"", "PersistentVolumeClaim"}:
		fields["spec"] = nest(standInText, "volumeName")
	case groupKind{"", "Pod"}:
		fields["spec"] = nest(standInText, "nodeName")
	}
	return fields
}

// withPortDefaults returns a Service's spec with what the cluster adds to each port.
func withPortDefaults(spec any) any {
	ports, ok := Items(at(spec, "ports"))
	if !ok {
		return spec
	}
	for i, port := range ports {
		defaults := map[string]any{"protocol": "TCP", "targetPort": at(port, "port")}
		if serviceType := text(spec, "type"); serviceType == "NodePort" || serviceType == "LoadBalancer" {
			defaults["nodePort"] = float64(standInNumber)
		}
		ports[i] = merge(defaults, port)
	}
	return merge(spec, nest(ports, "ports"))
}

// secretData returns a Secret's data as the API server returns it, with stringData folded in, or nil.
func secretData(o Object) any {
	if !o.HoldsSecretData("data") {
		return nil
	}
	if Contains[Unknown](o.Fields) || text(o.Fields, "type") == "kubernetes.io/service-account-token" {
		return Secret{Unknown{}}
	}
	data := map[string]any{}
	stringData, _ := Fields(o.Fields["stringData"])
	for key, value := range stringData {
		data[key] = base64.StdEncoding.EncodeToString([]byte(text(value)))
	}
	return conceal(merge(o.Fields["data"], data))
}

// clusterObject returns what is supplied for the live state of o, or nil.
func (m *Monitor) clusterObject(o Object) map[string]any {
	var state map[string]any
	for _, fields := range m.opts.Supplied.Cluster {
		live := identify(fields)
		if live.Kind == o.Kind && (live.APIVersion == "" || live.Group() == o.Group()) && live.Is(o.Namespace, o.Name) {
			state = mergeFields(state, fields)
		}
	}
	o.Fields = state
	return o.withSecretData().Fields
}

// clusterObjectByID is clusterObject for a token and an ID, which is "namespace/name" or "name".
func (m *Monitor) clusterObjectByID(token, id string, provider *Resource) map[string]any {
	o := Object{Name: id}
	o.APIVersion, o.Kind = typeOf(token)
	if namespace, name, ok := strings.Cut(id, "/"); ok {
		o.Namespace, o.Name = namespace, name
	} else if m.isNamespaced(o) {
		o.Namespace = text(m.providerNamespace(provider))
	}
	state := m.clusterObject(o)
	if state == nil {
		return nil
	}
	if o.Fields = state; o.HoldsSecretData("data") {
		state["data"] = secretData(o)
	}
	return state
}
