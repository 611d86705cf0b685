package verdicts

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/check"
)

// rulesBroken returns the rules of the findings about the last object.
func rulesBroken(t *testing.T, server *Server, objects ...Object) (rules string) {
	t.Helper()
	checker, err := check.New(t.Context(), check.Options{KubeVersion: server.Release, Dir: "../.."})
	must(t, err)
	var input check.Input
	for _, o := range objects {
		input.Objects = append(input.Objects, provider.Object{}.WithFields(clone(o).(Object)))
	}
	report, err := checker.Check(t.Context(), input)
	must(t, err)
	for _, f := range report.Findings {
		rules += string(f.Rule) + " "
	}
	return strings.TrimSpace(rules)
}

func TestPodsAreRefusedAsByTheServer(t *testing.T) {
	_, dir := load(t, "")
	server, err := Start(t.Context(), dir, Corpus{})
	must(t, err)
	defer server.Stop()
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: %s}}}"
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}"
	const tight = `{spec: {securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
  containers: [{name: a, image: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}`

	misspelt := layered(t, fmt.Sprintf(namespace, "typo", "restrictd"))
	if v, err := server.Judge(t.Context(), misspelt); err != nil || !v.Invalid() || rulesBroken(t, server, misspelt) != "invalid" {
		t.Errorf("a misspelt level: the server says %v, %v, and lazyk8s %q", v, err, rulesBroken(t, server, misspelt))
	}

	forbidden := 0
	for _, level := range []string{"privileged", "baseline", "restricted"} {
		ns := layered(t, fmt.Sprintf(namespace, level, level))
		deploy(t, server, ns)
		for _, spec := range []string{"{}", tight, "{spec: {hostNetwork: true}}"} {
			o := layered(t, pod, spec, "{metadata: {namespace: "+level+"}}")
			status, answer, err := server.client.Do(t.Context(), http.MethodPost, "/api/v1/namespaces/"+level+"/pods?dryRun=All", Encode(o))
			must(t, err)
			want := ""
			if status != http.StatusCreated {
				want, forbidden = "pod-security", forbidden+1
			}
			if got := rulesBroken(t, server, ns, o); got != want {
				t.Errorf("%s under %s: lazyk8s says %q, and the server %s", spec, level, got, answer)
			}
		}
	}
	if forbidden != 3 {
		t.Errorf("the server forbids %d pods", forbidden)
	}

	// No controller runs here, so the test labels a pod as a StatefulSet's does: with its name, and a hash of 32 bits in decimal.
	for length, want := range map[int]string{52: "", 53: "long-name"} {
		name := strings.Repeat("a", length)
		set := layered(t, deployment, "{kind: StatefulSet, metadata: {name: "+name+"}, spec: {serviceName: a}}")
		ofSet, err := server.Judge(t.Context(), set)
		must(t, err)
		ofPod, err := server.Judge(t.Context(), layered(t, pod, "{metadata: {labels: {controller-revision-hash: "+name+"-4294967295}}}"))
		must(t, err)
		if got := rulesBroken(t, server, set); got != want || !ofSet.Accepted() || ofPod.Accepted() != (want == "") {
			t.Errorf("a name of %d characters: lazyk8s says %q, and the server %v and %v", length, got, ofSet, ofPod)
		}
	}
}
