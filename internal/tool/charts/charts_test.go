package charts

import (
	"os"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/tool/kubeversion"
)

// The tests that run the charts program are in dev/charts.

func TestKubeVersion(t *testing.T) {
	for given, want := range map[string]string{
		"1.34": "v1.34.0", "v1.34.2": "v1.34.2", "1.31.4-eks-2d5f260": "v1.31.4-eks-2d5f260", "v1.30.1+k3s1": "v1.30.1+k3s1",
		"1": "", "34": "", "1.x": "", "1.034": "", "1.34.": "", "latest": "", "1.34 ": "",
	} {
		charts, err := New(Options{KubeVersion: given})
		if got := charts.Cluster.KubeVersion; got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q and %v, want %q", given, got, err, want)
		}
	}
}

func TestDefaultKubeVersionIsThatOfTheHeavyModule(t *testing.T) {
	goMod, err := os.ReadFile("../../../heavy/go.mod")
	if want := "k8s.io/api v0" + strings.TrimPrefix(kubeversion.Default(), "1") + "."; err != nil || !strings.Contains(string(goMod), want) {
		t.Errorf("heavy/go.mod lacks %q: %v", want, err)
	}
}

func TestResponsesLoseTheCredentialsOfURLs(t *testing.T) {
	const given, want = "https://me:hunter2@example.com/charts?token=hunter2", "https://example.com/charts"
	got := withoutCredentials(expand.Response{Error: "no " + given, Warnings: []string{given + " is slow"}, Objects: []expand.Object{{Source: given}}})
	if got.Error != "no "+want || got.Warnings[0] != want+" is slow" || got.Objects[0].Source != want {
		t.Errorf("got %+v", got)
	}
}
