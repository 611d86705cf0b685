//go:build heavy

package check

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// everyPath returns the path of each value in an object, apart from its apiVersion and kind.
func everyPath(o provider.Object) (paths []path) {
	var walk func(n node)
	walk = func(n node) {
		if len(n.at) > 0 && n.at[0].key != "apiVersion" && n.at[0].key != "kind" {
			paths = append(paths, n.at)
		}
		for _, key := range n.keys() {
			walk(n.get(key))
		}
		for _, item := range n.items() {
			walk(item)
		}
	}
	walk(node{value: value.Reveal(o.Fields)})
	return paths
}

// eachValid checks a copy of each valid object for each of its paths, with the fields that change returns.
func eachValid(t *testing.T, patch bool, change func(fields map[string]any, at path) any) *Report {
	t.Helper()
	var input Input
	for _, o := range read(t, "testdata/valid.yaml").Objects {
		o.Patch = patch
		for _, at := range everyPath(o) {
			changed := variant(o, fmt.Sprintf("%s at %s", o, at), change(o.Fields, at))
			changed.NoteSecretKeys(o.Fields) // as a run does, for the keys that a secret has brought
			input.Objects = append(input.Objects, changed)
		}
	}
	if len(input.Objects) < 1000 {
		t.Fatalf("there are only %d cases", len(input.Objects))
	}
	return run(t, input, Options{CRDs: []string{"testdata/valid.yaml"}})
}

func wantNoErrors(t *testing.T, r *Report) {
	t.Helper()
	for _, f := range r.Findings {
		if f.Severity == Error {
			t.Error(f)
		}
	}
}

func TestNoUnknownValueCausesAnError(t *testing.T) {
	wantNoErrors(t, eachValid(t, false, func(fields map[string]any, at path) any { return at.replace(fields, value.Unknown{}) }))
}

func TestNoUnknownOrSecretValueCausesAWarningAcrossObjects(t *testing.T) {
	objects := read(t, "testdata/valid.yaml").Objects
	objects = slices.DeleteFunc(objects, func(o provider.Object) bool {
		return !slices.Contains([]string{"Deployment", "StatefulSet", "Service", "Ingress", "HorizontalPodAutoscaler", "ConfigMap", "Secret"}, o.Kind)
	})
	for i, o := range objects {
		for _, at := range everyPath(o) {
			_, old, _ := resolve(value.Reveal(o.Fields), at.String())
			for _, mark := range []any{value.Unknown{}, value.Secret{Value: old}} {
				var subjects []*subject
				for _, other := range objects {
					subjects = append(subjects, newSubject(other))
				}
				subjects[i] = newSubject(o.WithFields(at.replace(o.Fields, mark).(map[string]any)))
				checkAcross(subjects, nil)
				for _, s := range subjects {
					if s.faults != nil {
						t.Errorf("with %T at %s of %s, %s has %v", mark, at, o, s, s.faults)
					}
				}
			}
		}
	}
}

func TestErrorsBesideUnknownValuesAreFound(t *testing.T) {
	input := parse(t, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: UNKNOWN, annotations: {role: UNKNOWN}, labels: {a: UNKNOWN, b: "!"}}
spec:
  replicas: UNKNOWN
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: wbe}}
    spec:
      containers:
        - name: Web
          image: UNKNOWN
          env: [{name: HOST, value: UNKNOWN}]
          volumeMounts: [{name: data, mountPath: /data}]
`)
	input.Objects[0] = input.Objects[0].WithFields(value.Rewrite(input.Objects[0].Fields, func(v any) any {
		if v == "UNKNOWN" {
			return value.Unknown{}
		}
		return v
	}).(map[string]any))
	r := run(t, input, Options{})
	wantFindings(t, r, `metadata.labels: Invalid value: "!"`, "`selector` does not match", `Invalid value: "Web"`, `Not found: "data"`)
	if r.UnknownValues != 6 {
		t.Errorf("%d unknown values were counted, want 6", r.UnknownValues)
	}
}

// A CEL rule may read any field, whatever its message sounds like.
func TestRulesOfACRDThatReadAMissingValueAreSkipped(t *testing.T) {
	const text = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - {rule: has(self.nodes.count) && self.nodes.count > 0, message: count must be greater than 0}
                - {rule: has(self.nodes.count) || has(self.scaler), message: give a count or a scaler, reason: FieldValueRequired, fieldPath: .scaler}
              properties:
                scaler: {type: string}
                nodes: {type: object, properties: {count: {type: integer}, disks: {type: integer, minimum: 1}}}
---
{apiVersion: example.com/v1, kind: Pool, metadata: {name: a}, spec: {nodes: {disks: 0}}}
`
	const disks = "spec.nodes.disks: Invalid value: 0"
	input := parse(t, text)
	wantFindings(t, run(t, input, Options{}), disks, "give a count or a scaler", "count must be greater than 0")

	pool := input.Objects[1]
	input.Objects[1].Patch = true
	wantFindings(t, run(t, input, Options{}), disks)

	input.Objects[1] = pool.WithFields(value.MergeFields(pool.Fields, value.Nest(value.Unknown{}, "spec", "nodes", "count")))
	wantFindings(t, run(t, input, Options{}), disks)
}

// only returns what leads to a path, and what lies below it.
func only(v any, at path) any {
	if len(at) == 0 {
		return v
	}
	if items, ok := value.Items(v); ok {
		return []any{only(items[at[0].index], at[1:])}
	}
	fields, _ := value.Fields(v)
	return map[string]any{at[0].key: only(fields[at[0].key], at[1:])}
}

func TestAnyPartOfAValidObjectIsAValidPatch(t *testing.T) {
	wantNoErrors(t, eachValid(t, true, func(fields map[string]any, at path) any {
		patch := value.MergeFields(only(fields, pathOf("metadata", "name")).(map[string]any), only(fields, at).(map[string]any))
		patch["apiVersion"], patch["kind"] = fields["apiVersion"], fields["kind"]
		return patch
	}))
}

func TestPatchesHaveTheirOwnValuesChecked(t *testing.T) {
	input := parse(t, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: -1
  pause: true
  template: {spec: {containers: [{name: web, imagePullPolicy: Sometimes}]}}
`)
	input.Objects[0].Patch = true
	wantFindings(t, run(t, input, Options{}), "stdin:6: Deployment patch web: spec.replicas: Invalid value: -1", `did you mean "paused"?`, `Unsupported value: "Sometimes"`)
}

func TestSecretValuesNeverAppear(t *testing.T) {
	const text = "hunter2"
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	traces := []string{text, "'h'", encode(text)[:8], "987654", "9.87654"}
	for _, secret := range []any{text + `: "\ {` + text, encode(text), -987654321.0, []any{text + "!", map[string]any{"key": text}}, map[string]any{text + "!": "a", text: 1.0}} {
		r := eachValid(t, false, func(fields map[string]any, at path) any { return at.replace(fields, value.Secret{Value: secret}) })
		for _, f := range r.Findings {
			if slices.ContainsFunc(traces, func(trace string) bool { return strings.Contains(f.String(), trace) }) {
				t.Error(f)
			}
		}
		if r.Errors < 500 {
			t.Errorf("%q caused only %d errors", secret, r.Errors)
		}
	}
}

func TestMessagesAboutSecretsKeepTheirReason(t *testing.T) {
	input := parse(t, `
{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {password: hunter2!, "bad key": aGk=}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {token: hunter2!}}, data: {"bad key": a}}
`)
	o := input.Objects[1]
	input.Objects[1] = o.WithFields(pathOf("metadata", "labels", "token").replace(o.Fields, value.Secret{Value: "hunter2!"}).(map[string]any))
	wantFindings(t, run(t, input, Options{}),
		`data[bad key]: Invalid value: "bad key": a valid config key`, "data[password]: must be text encoded as base64",
		`data[bad key]: Invalid value: "bad key"`, "metadata.labels: Invalid value: [secret]: a valid label must be")
}

func TestASecretSchemaIsNotQuoted(t *testing.T) {
	input := parse(t, "{apiVersion: toys.example.com/v1, kind: Yoyo, metadata: {name: a}, spec: {color: green}}")
	for _, o := range read(t, "testdata/valid.yaml").Objects {
		if isDefinition(o) {
			input.Objects = append(input.Objects, o.WithFields(pathOf("spec").replace(o.Fields, value.Conceal(o.Fields["spec"])).(map[string]any)))
		}
	}
	wantFindings(t, run(t, input, Options{}), "spec.color: the API server's message is not shown")
}
