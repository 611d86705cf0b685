package untyped

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

// ResourceRequirements has the name of a built-in type, by which its quantities are known.
type ResourceRequirements struct {
	Limits map[string]string `json:"limits,omitempty"`
}

type inlined struct {
	Kind string `json:"kind,omitempty"`
}

type spec struct {
	inlined
	Ports []struct {
		Port int32 `json:"port"`
	} `json:"ports,omitempty"`
	Resources *ResourceRequirements `json:"resources,omitempty"`
	Labels    map[string]string     `json:"labels,omitempty"`
	Time      *time.Time            `json:"time,omitempty"`
	Data      []byte                `json:"data,omitempty"`
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		`{"resources": {"limits": {"cpu": 0.5, "gpu": 1, "memory": 8589934592, "x": "1Gi"}}}`: `{"resources":{"limits":{"cpu":"0.5","gpu":"1","memory":"8589934592","x":"1Gi"}}}`,
		`{"kind": "Pod", "data": "aGk=", "labels": null}`:                                     `{"kind":"Pod","data":"aGk="}`,
		`{"ports": [{"port": 1}, {"port": "hunter2"}]}`:                                       "ports[1].port must be an integer, but is a string",
		`{"ports": [{"port": 1.5}]}`:                                                          "ports[0].port must be an integer that fits int32, but has a fraction or is out of range",
		`{"ports": {}}`:                                                                       "ports must be an array, but is a map",
		`{"labels": {"app.io/version": 1}}`:                                                   `labels["app.io/version"] must be a string, but is a number`,
		`{"resources": {"limits": {"cpu": true}}}`:                                            "resources.limits.cpu must be a string, but is a boolean",
		`{"kind": 1}`:                  "kind must be a string, but is a number",
		`{"time": "hunter2"}`:          "time is not a valid time.Time",
		`{"data": "hunter2!"}`:         "data must be base64 text",
		`{"resources": {"limit": {}}}`: "resources.limit is an unknown field: untyped.ResourceRequirements does not have it",
		`[]`:                           "the value must be a map, but is an array",
	} {
		var tree any
		if err := json.Unmarshal([]byte(text), &tree); err != nil {
			t.Fatal(err)
		}
		before := fmt.Sprint(tree)
		var target spec
		err := Decode(&target, tree, true)
		got, _ := json.Marshal(target)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want || fmt.Sprint(tree) != before {
			t.Errorf("%s gives %s and leaves %v, want %s", text, got, tree, want)
		}
	}
}
