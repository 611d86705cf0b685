//go:build heavy

package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

func TestFaultsThatUsersHaveReported(t *testing.T) {
	for file, want := range map[string][]string{
		"field-newer-than-plugin": {":5: Pod p: spec.podNetwork: it is new in Kubernetes 1.38, and the provider plugin up to"},
		"largest-integer":         nil,
		"long-statefulset-name":   {"shorten the name from 57 characters to 52 [warning: long-name]"},
		"pod-security-typo":       {`:3: Namespace shop: metadata.labels[pod-security.kubernetes.io/enforce]: Invalid value: "restrictd": must be one of`},
		"pod-security":            {`:12: Deployment shop/web: spec.template.spec: its namespace refuses the pod, which violates PodSecurity "restricted:latest": host namespaces`},
		"repeated-key":            {`repeats the key "type" of line 4; the last value is used [warning: manifest]`},
		"sops-secret":             nil,
		"repeated-list-keys": {
			`:14: Deployment twice-env: spec.template.spec.containers[0].env[1]: duplicate entries for key [name="MODE"]`,
			`:29: Deployment twice-port: spec.template.spec.containers[0].ports[1]: duplicate entries for key [containerPort=7000,protocol="TCP"]`,
		},
	} {
		t.Run(file, func(t *testing.T) {
			r := run(t, read(t, "testdata/reports/"+file+".yaml"), Options{KubeVersion: "1.38"})
			wantFindings(t, r, want...)
			if got := fmt.Sprint(r.NotChecked); strings.Contains(got, "SOPS") != (file == "sops-secret") {
				t.Errorf("not checked: %s", got)
			}
		})
	}
}

func TestIntegersAreExact(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {terminationGracePeriodSeconds: 9223372036854775808, containers: [{name: a, image: a}]}}"
	wantFindings(t, run(t, parse(t, pod), Options{}), "must be an integer")
}

func TestObjectsThatRunTogetherAreAnError(t *testing.T) {
	input, err := ReadManifests(t.Context(), []string{Stdin}, strings.NewReader("data: {}\nkind: A\napiVersion: v1\ndata: {}\nkind: B\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := format(t, "text", run(t, input, Options{})); !strings.Contains(got, `the key "kind" already appears`) {
		t.Error(got)
	}
}

func TestMistypedGroups(t *testing.T) {
	for header, want := range map[string][]string{
		"network.k8s.io/v1, kind: Ingress":                         {"does not serve network.k8s.io/v1 Ingress; use networking.k8s.io/v1 Ingress"},
		"networking.k8.io/v1, kind: Ingress":                       {"use networking.k8s.io/v1 Ingress"},
		"apps.k8s.io/v1, kind: Deployment":                         {"use apps/v1 Deployment"},
		"serving.knative.dev/v1, kind: Service":                    nil,
		"crd.projectcalico.org/v1, kind: NetworkPolicy":            nil,
		"gateway.networking.k8s.io/v1, kind: Gateway":              nil,
		"migration.k8s.io/v1alpha1, kind: StorageVersionMigration": nil,
	} {
		wantFindings(t, run(t, parse(t, "{apiVersion: "+header+", metadata: {name: a}}"), Options{}), want...)
	}
}

const securedPod = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/%s: %s}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a, namespace: %s}
spec:
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: %s, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: a, emptyDir: {}}]
      containers: [{name: a, image: %s, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
`

func TestPodSecurity(t *testing.T) {
	for values, want := range map[[5]any][]string{
		{"enforce", "restricted", "shop", "true", "a"}:        nil,
		{"enforce", "restricted", "shop", "false", "UNKNOWN"}: {"its namespace refuses the pod"},
		{"warn", "restricted", "shop", "false", "a"}:          {"runAsNonRoot=false) [warning: server-warning]"},
		{"audit", "restricted", "shop", "false", "a"}:         nil,
		{"enforce", "baseline", "shop", "false", "a"}:         nil,
		{"enforce", "restricted", "other", "false", "a"}:      nil,
		{"enforce", "UNKNOWN", "shop", "false", "a"}:          nil,
	} {
		wantFindings(t, run(t, Input{Objects: marked(t, fmt.Sprintf(securedPod, values[:]...))}, Options{}), want...)
	}

	objects := marked(t, fmt.Sprintf(securedPod, "enforce", "restricted", "shop", "true", "a"))
	var input Input
	for _, at := range everyPath(objects[1]) {
		for _, o := range []provider.Object{objects[0], objects[1].WithFields(at.replace(objects[1].Fields, value.Unknown{}).(map[string]any))} {
			input.Objects = append(input.Objects, variant(o, at.String(), o.Fields))
		}
	}
	wantNoErrors(t, run(t, input, Options{}))
}
