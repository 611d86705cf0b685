package verdicts

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/check"
)

// edits are everyday changes that random ones rarely hit. Each is laid over the first text to give the old and the new object.
var edits = []struct {
	both, old, new string
	refused        bool
}{
	{service, "{}", "{spec: {type: NodePort}}", false},
	{service, "{spec: {type: LoadBalancer}}", "{}", false},
	{service, "{spec: {type: NodePort}}", "{spec: {type: NodePort, sessionAffinity: ClientIP}}", false},
	{service, "{}", "{spec: {clusterIP: None}}", true},
	{service, "{}", "{spec: {type: ExternalName, externalName: example.com}}", false},
	{claim, "{}", "{spec: {resources: {requests: {storage: 3Gi}}}}", false},
	{claim, "{}", "{spec: {resources: {requests: {storage: 1Gi}}}}", true},
	{claim, "{}", "{spec: {resources: {requests: {storage: 2048Mi}}}}", false},
	{claim, "{}", "{spec: {volumeMode: Block}}", true},
	{job, "{}", "{metadata: {labels: {a: b}}, spec: {activeDeadlineSeconds: 5}}", false},
	{job, "{}", "{spec: {completionMode: Indexed, completions: 1}}", true},
	{deployment, "{}", "{spec: {strategy: {type: Recreate}}}", true},
	{deployment, "{spec: {strategy: {type: Recreate}}}", "{}", false},
	{deployment, "{}", "{spec: {template: {spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}}}", true},
	{deployment, "{}", "{spec: {template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 53}, {containerPort: 53, protocol: TCP}]}]}}}}", true},
	{deployment, "{}", "{spec: {template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}]}}}}", false},
	{secret, "{stringData: {a: b}}", "{data: {a: Yg==}}", false},
	{secret, "{stringData: {a: b}}", "{stringData: {a: c}}", true},
	{"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}", "{value: 1}", "{value: 2}", true},
	{scaler, "{apiVersion: autoscaling/v1}", "{apiVersion: autoscaling/v2}", false},
	{disk, "{spec: {zone: a, size: 1}}", "{spec: {zone: a, size: 2}}", false},
	{disk, "{spec: {zone: a, size: 2}}", "{spec: {zone: a, size: 1}}", true},
	{disk, "{spec: {zone: a}}", "{spec: {zone: b}}", true},
}

const (
	service    = "{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}"
	claim      = "{apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}"
	job        = "{apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}"
	deployment = "{apiVersion: apps/v1, kind: Deployment, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}"
	secret     = "{apiVersion: v1, kind: Secret, immutable: true}"
	scaler     = "{kind: HorizontalPodAutoscaler, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}"
	disk       = "{apiVersion: example.com/v1, kind: Disk}"
	diskCRD    = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: disks.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Disk, plural: disks},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
    zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]},
    size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}}}}}}}]}}`
)

// layered returns the texts as one object, each laid over those before it.
func layered(t *testing.T, texts ...string) Object {
	t.Helper()
	var lay func(base, over Object)
	lay = func(base, over Object) {
		for key, v := range over {
			inner, isMap := v.(Object)
			if under, wasMap := base[key].(Object); isMap && wasMap {
				lay(under, inner)
			} else {
				base[key] = v
			}
		}
	}
	o := Object{}
	for _, text := range texts {
		var over Object
		must(t, yaml.Unmarshal([]byte(text), &over))
		lay(o, over)
	}
	return clone(o).(Object)
}

// deploy stores an object, and does for it what a controller would.
func deploy(t *testing.T, server *Server, o Object) {
	t.Helper()
	apply := func(o Object, subresource string) {
		if v, err := server.Apply(t.Context(), o, subresource, false); err != nil || !v.Accepted() {
			t.Fatalf("storing %s: %v, %v", Encode(o), v, err)
		}
	}
	apply(o, "")
	switch o["kind"] {
	case "PersistentVolumeClaim":
		status := Object{"phase": "Bound", "capacity": o["spec"].(Object)["resources"].(Object)["requests"]}
		apply(Object{"apiVersion": "v1", "kind": o["kind"], "metadata": Object{"name": nameOf(o)}, "status": status}, "/status")
	case "CustomResourceDefinition":
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			var crd Object
			must(t, server.Get(t.Context(), APIPath(o["apiVersion"])+"/customresourcedefinitions/"+nameOf(o), &crd))
			if strings.Contains(string(Encode(crd)), `"status":"True","type":"Established"`) {
				return
			}
		}
		t.Fatal("the CRD is not established")
	}
}

func TestUpdatesAgreeWithTheServer(t *testing.T) {
	corpus, dir := load(t, "")
	corpus.CRDs = append(corpus.CRDs, layered(t, diskCRD))
	corpus.Objects = append(corpus.Objects, layered(t, disk, "{metadata: {name: disk}, spec: {zone: a, size: 2}}"))
	// Stored objects must not take part in admitting later ones.
	server, err := Start(t.Context(), dir, corpus,
		"--disable-admission-plugins=ValidatingAdmissionPolicy,LimitRanger,ResourceQuota,PersistentVolumeClaimResize,Priority,RuntimeClass")
	must(t, err)
	defer server.Stop()

	olds, cases := corpus.Objects, Mutate(corpus.Objects, *seed, *count/2)
	cases = slices.DeleteFunc(cases, func(c Case) bool { // another name is another object
		identity := func(o Object) [2]any {
			metadata, _ := o["metadata"].(Object)
			return [2]any{metadata["name"], metadata["namespace"]}
		}
		return nameOf(c.Object) == "" || !reflect.DeepEqual(identity(c.Object), identity(olds[c.Origin]))
	})
	expected := map[string]bool{}
	for i, e := range edits {
		name, change := fmt.Sprintf("{metadata: {name: edit-%d}}", i), fmt.Sprintf("%s: %s to %s", e.both, e.old, e.new)
		cases = append(cases, Case{layered(t, e.both, name, e.new), len(olds), change})
		olds, expected[change] = append(olds, layered(t, e.both, name, e.old)), e.refused
	}
	slices.SortStableFunc(cases, func(a, b Case) int { return a.Origin - b.Origin })

	objectOf := func(o Object) provider.Object { return provider.Object{}.WithFields(clone(o).(Object)) }
	verdicts, updates := make([]Verdict, len(cases)), make([]check.Update, len(cases))
	for i, c := range cases {
		if i == 0 || cases[i-1].Origin != c.Origin {
			if i > 0 {
				must(t, server.Delete(t.Context(), olds[cases[i-1].Origin]))
			}
			deploy(t, server, olds[c.Origin])
		}
		verdicts[i], err = server.Apply(t.Context(), c.Object, "", true)
		must(t, err)
		updates[i] = check.Update{Old: objectOf(olds[c.Origin]), New: objectOf(c.Object)}
	}
	var crds []provider.Object
	for _, crd := range corpus.CRDs {
		crds = append(crds, objectOf(crd))
	}
	ours, err := check.Updates(t.Context(), check.Options{KubeVersion: server.Release, Dir: "../.."}, updates, crds)
	must(t, err)

	kinds, differences := map[any]bool{}, map[string]int{}
	var accepted, immutable int
	for i, v := range verdicts {
		kinds[cases[i].Object["kind"]] = true
		refusals := strings.Join(ours[i].Refusals, "\n")
		if v.Accepted() {
			accepted++
		} else if strings.Contains(v.Message, "immutable") {
			immutable++
		}
		if refused, byHand := expected[cases[i].Change]; byHand && refused == v.Accepted() {
			t.Errorf("%s\nthe server's answer is unexpected: %d %s", cases[i].Change, v.Status, v.Message)
		}
		switch cause := causeOf(v.Message + refusals); {
		case v.Accepted() == (refusals == "") && ours[i].Unchecked == "":
		case cause == "":
			t.Errorf("%s\nthe server: %d %.400s\nlazyk8s: %.400s%s", cases[i].Change, v.Status, v.Message, refusals, ours[i].Unchecked)
		default:
			differences[cause]++
		}
	}
	t.Logf("Kubernetes %s, %d updates of %d kinds: it accepts %d, and calls %d immutable; differences: %v", server.Release, len(cases), len(kinds), accepted, immutable, differences)
	if len(kinds) < 30 || accepted < len(cases)/10 || immutable < len(cases)/20 {
		t.Error("the cases are too few or too one-sided to compare")
	}
}
