package provider

import (
	"encoding/base64"
	"maps"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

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

	state := k.withDefaults(o)
	state["status"] = value.Unknown{}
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
