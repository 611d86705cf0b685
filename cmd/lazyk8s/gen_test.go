package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGen(t *testing.T) {
	text, err := os.ReadFile("../../examples/crds/crontab.yaml")
	check(t, err)
	crd := string(text)
	t.Chdir(t.TempDir())
	write(t, "bundle/nested/all.YML", "{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n---\n"+crd)
	write(t, "bundle/values.yaml", "replicas: 1")
	gen := func(stdin string, sources ...string) result {
		return lazyk8s(t.Context(), stdin, append([]string{"gen", "--out", "infra/crds"}, sources...)...)
	}
	expectFiles := func(want int) {
		t.Helper()
		if files, _ := filepath.Glob("infra/crds/*/*/*.go"); len(files) != want {
			t.Errorf("there are %v, want %d files", files, want)
		}
	}

	gen("", "bundle").expect(t, 1, "", "go mod init")
	write(t, "go.mod", "module example.com/app\n")
	gen("", "bundle/values.yaml").expect(t, 1, "", "no CustomResourceDefinition")
	gen("", "bundle", "absent.yaml").expect(t, 1, "", "absent.yaml")
	expectFiles(0)

	gen("", "bundle").expect(t, 0, "example.com/app/infra/crds/stable.example.com/v1beta1\n", "")
	expectFiles(6)
	write(t, "infra/crds/stable.example.com/v1beta1/mine.gen.go", "package v1beta1\n")
	gen(strings.Replace(crd, "served: true\n      storage: false", "served: false", 1), "-").expect(t, 0, "stable.example.com/v1\n", "removed")
	expectFiles(4)

	write(t, "infra/crds/stable.example.com/v1beta1/types.gen.go", "package v1beta1\n")
	gen(crd, "-").expect(t, 1, "", "was not written by this generator")
	expectFiles(5)
}

func TestGenOnAKubebuilderFolder(t *testing.T) {
	text, err := os.ReadFile("../../examples/crds/crontab.yaml")
	check(t, err)
	t.Chdir(t.TempDir())
	write(t, "go.mod", "module example.com/app\n")
	write(t, "crd/bases/crontab.yaml", string(text))
	write(t, "crd/kustomization.yaml", "resources:\n- bases/crontab.yaml\npatches:\n- path: patches/ca.yaml\n")
	write(t, "crd/kustomizeconfig.yaml", "nameReference:\n- kind: Service\n  version: v1\n")
	write(t, "crd/patches/ca.yaml", "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: crontabs.stable.example.com}\n")
	write(t, "crd/patches/served.yaml", "- {op: replace, path: /spec/versions/0/served, value: false}\n")
	gen := func(args ...string) result {
		return lazyk8s(t.Context(), "", append([]string{"gen", "--out", "crds", "crd"}, args...)...)
	}
	gen("--kind", "Cron").expect(t, 1, "", "It has: CronTab.stable.example.com")
	gen("--kind=").expect(t, 1, "", "--kind needs")
	gen("--kind", "crontabs").expect(t, 0, "stable.example.com/v1\n", "ca.yaml:1: skipping")
}
