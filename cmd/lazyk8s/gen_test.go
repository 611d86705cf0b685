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
