package e2e

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func (s *stack) expectURN(t *testing.T, suffix string) {
	t.Helper()
	for _, r := range s.resources(t) {
		if strings.HasSuffix(string(r.URN), suffix) {
			return
		}
	}
	t.Errorf("no URN in the state ends in %s", suffix)
}

// A provider before 4.30 dropped the null, so the first manifest gives the state that the second one gave then.
func TestBlankNamespace(t *testing.T) {
	t.Parallel()
	ns := newNamespace(t, "blank")
	s := newScenario(t, unlinked, "inline", ns)
	s.set(t, "yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: blank}}")
	s.update(t)
	s.expectURN(t, "ConfigMap::blank")
	deployed := ns.identities(t, "configmaps")

	s.set(t, "yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: blank, namespace: null}, data: null}")
	s.expectNoChanges(t)
	s.update(t)
	s.expectURN(t, "ConfigMap::%!s(<nil>)/blank")
	s.expectNoChanges(t)
	ns.expectIdentities(t, "configmaps", deployed)
	s.outputs(t).expect(t, "found", true)

	s.set(t, "yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: blank}}")
	s.expectNoChanges(t)
}

func TestCustomResourceChangesVersion(t *testing.T) {
	t.Parallel()
	const manifest = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: yoyos.x.example.com}, spec: {
  group: x.example.com, scope: Namespaced, names: {kind: Yoyo, plural: yoyos}, versions: [
    {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}},
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: x.example.com/%s, kind: Yoyo, metadata: {name: red}}`
	ns := newNamespace(t, "versions")
	s := newScenario(t, unlinked, "inline", ns)
	s.set(t, "yaml", fmt.Sprintf(manifest, "v1beta1"))
	s.update(t)
	deployed := ns.identities(t, "yoyos")

	s.set(t, "yaml", fmt.Sprintf(manifest, "v1"))
	s.update(t)
	s.expectURN(t, "x.example.com/v1:Yoyo::red")
	ns.expectIdentities(t, "yoyos", deployed)
}

func TestDependsOnAndMove(t *testing.T) {
	t.Parallel()
	const kinds = "configmaps,secrets,serviceaccounts"
	ns := newNamespace(t, "moving")
	s := newScenario(t, unlinked, "before-move", ns)
	s.up(t)

	// The server's one etcd numbers every write, so resource versions give the order of creation.
	version := func(object string) int {
		number, err := strconv.Atoi(ns.get(t, object, "{.metadata.resourceVersion}"))
		check(t, err)
		return number
	}
	children := []string{"configmap/eu-chart", "secret/eu-chart", "clusterrole/moving:eu-chart", "serviceaccount/kustomized-account"}
	for _, child := range children {
		if version(child) > version("configmap/dependent") {
			t.Errorf("%s was created after the object that depends on its component", child)
		}
	}

	t.Run("moving to the plugin's components keeps every object", func(t *testing.T) {
		deployed, role := ns.identities(t, kinds), ns.get(t, children[2], "{.metadata.uid}")
		s.set(t, "scenario", "after-move")
		var preview struct{ ChangeSummary map[string]int }
		s.decode(t, &preview, "preview", "--json")
		if summary := preview.ChangeSummary; summary["create"]+summary["delete"]+summary["replace"] != 0 || summary["same"] == 0 {
			t.Errorf("the preview has %v", summary)
		}
		s.update(t)
		s.expectURN(t, "kubernetes:helm.sh/v4:Chart$kubernetes:core/v1:Secret::chart:moving/eu-chart")
		ns.expectIdentities(t, kinds, deployed)
		ns.expect(t, children[2], "{.metadata.uid}", role)
		s.expectEncrypted(t, "written-in-a-chart")
		for _, r := range s.resources(t) {
			if strings.Contains(string(r.URN), "yaml/v2") && !r.Protect {
				t.Errorf("%s lost its protection", r.URN)
			}
		}
	})

	t.Run("the dependent object is deleted first", func(t *testing.T) {
		s := newScenario(t, unlinked, "before-move", newNamespace(t, "deleting"))
		s.update(t)
		lines := strings.Split(s.pulumi(t, "destroy", "--yes", "--skip-preview"), "\n")
		first := func(name, step string) int {
			return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, name+" "+step) })
		}
		for _, child := range []string{"eu-chart", "kustomized-account"} {
			if gone := first("dependent", "deleted"); gone < 0 || first(child, "deleting") < gone {
				t.Errorf("%s did not wait:\n%s", child, strings.Join(lines, "\n"))
			}
		}
	})
}

func TestNullRemovesAChartsDefault(t *testing.T) {
	t.Parallel()
	ns := newNamespace(t, "nulls")
	s := newScenario(t, unlinked, "null-values", ns)
	s.update(t)
	for _, name := range []string{"v3", "v4", "secret"} {
		ns.expect(t, "configmap/"+name, "{.data}", `{"kept":"default"}`)
	}
	// Before 4.30 the plugin drops a Release's nulls between Check and Create, so this shows only that it accepts the file.
	ns.expect(t, "configmap/release", "{.data.kept}", "default")
	s.expectNoChanges(t)
}

func TestEmptyKubeconfigKeepsThePathOutOfTheState(t *testing.T) {
	t.Parallel()
	ns := newNamespace(t, "ambient")
	s := newScenario(t, unlinked, "ambient", ns)
	var deployed string
	for _, forget := range []bool{false, true} {
		s.set(t, "forget", fmt.Sprint(forget))
		s.update(t)
		if stored := strings.Contains(s.pulumi(t, "stack", "export"), os.Getenv("KUBECONFIG")); stored == forget {
			t.Errorf("with forget=%t, the path is in the state: %t", forget, stored)
		}
		deployed = cmp.Or(deployed, ns.identities(t, "configmaps"))
	}
	ns.expectIdentities(t, "configmaps", deployed)
}
