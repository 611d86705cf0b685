//go:build heavy

package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// marked returns the objects of a text in which UNKNOWN is unknown, and each value that holds "hunter" is secret.
func marked(t *testing.T, text string) []provider.Object {
	t.Helper()
	objects := parse(t, text).Objects
	for i, o := range objects {
		objects[i] = o.WithFields(value.Rewrite(o.Fields, func(v any) any {
			if text, _ := v.(string); text == "UNKNOWN" {
				return value.Unknown{}
			} else if strings.Contains(text, "hunter") {
				return value.Secret{Value: v}
			}
			return v
		}).(map[string]any))
	}
	return objects
}

func judge(t *testing.T, updates []Update) []UpdateVerdict {
	t.Helper()
	verdicts, err := Updates(t.Context(), Options{}, updates, read(t, "testdata/valid.yaml").Objects)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

// dev/verdicts compares updates with a real server. These are the cases that a server cannot be asked.
func TestUpdates(t *testing.T) {
	const class = "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a, labels: {a: %s}}, spec: {controller: %s}}"
	const removed = "{apiVersion: %s, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: %d}}"
	const custom = "{apiVersion: example.com/v1, kind: Other, metadata: {name: a}}"
	cases := []struct{ old, new, refusal, unchecked string }{
		{fmt.Sprintf(class, "a", "a.io/a"), fmt.Sprintf(class, "UNKNOWN", "a.io/b"), `spec.controller: Invalid value: "a.io/b": field is immutable`, ""},
		{fmt.Sprintf(class, "a", "a.io/a"), fmt.Sprintf(class, "a", "UNKNOWN"), "", ""},
		{fmt.Sprintf(class, "a", "UNKNOWN"), fmt.Sprintf(class, "a", "a.io/b"), "", ""},
		{fmt.Sprintf(class, "a", "a.io/hunter2"), fmt.Sprintf(class, "b", "a.io/hunter2"), "", ""},
		{fmt.Sprintf(class, "a", "a.io/hunter2"), fmt.Sprintf(class, "a", "a.io/hunter3"), "spec.controller: ", ""},
		{fmt.Sprintf(removed, "policy/v1beta1", 1), fmt.Sprintf(removed, "policy/v1beta1", 2), "", "does not serve"},
		{fmt.Sprintf(removed, "policy/v1", 1), fmt.Sprintf(removed, "policy/v1beta1", 1), "apiVersion: Kubernetes 1.37 does not serve", ""},
		{custom, custom, "", "CustomResourceDefinition"},
	}
	var updates []Update
	for _, c := range cases {
		updates = append(updates, Update{marked(t, c.old)[0], marked(t, c.new)[0]})
	}
	has := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
	for i, v := range judge(t, updates) {
		if got := strings.Join(v.Refusals, "\n"); !has(got, cases[i].refusal) || !has(v.Unchecked, cases[i].unchecked) || strings.Contains(got, "hunter") {
			t.Errorf("%+v: got %+v", cases[i], v)
		}
	}
}

func TestNoUnknownValueCausesARefusal(t *testing.T) {
	var updates []Update
	var labels []string
	for _, o := range read(t, "testdata/valid.yaml").Objects {
		for _, at := range everyPath(o) {
			vague := o.WithFields(at.replace(o.Fields, value.Unknown{}).(map[string]any))
			updates = append(updates, Update{o, vague}, Update{vague, vague})
			labels = append(labels, slices.Repeat([]string{fmt.Sprintf("%s at %s", o, at)}, 2)...)
		}
	}
	for i, v := range judge(t, updates) {
		if v.Refusals != nil {
			t.Errorf("%s: %q", labels[i], v.Refusals)
		}
	}
}
