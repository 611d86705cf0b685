package main

import (
	"path/filepath"
	"testing"
)

func TestConvert(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n"
	checkout, err := filepath.Abs("../..")
	check(t, err)
	t.Chdir(t.TempDir())
	write(t, "manifests/db.yaml", secret)
	write(t, "manifests/values.yaml", "replicas: 1\n")
	convert := func(stdin string, args ...string) result {
		return lazyk8s(t.Context(), stdin, append([]string{"convert"}, args...)...)
	}

	convert(secret).expect(t, 0, `cfg.RequireSecret("dbPassword")`, "pulumi config set --secret dbPassword  # standard input:4")
	convert("", "manifests", "--package", "db").expect(t, 0, "func Deploy(", "db.yaml:4")
	convert("", "manifests/values.yaml").expect(t, 1, "", "not a Kubernetes object")
	convert(secret, "-", "manifests").expect(t, 1, "", "standard input:1")
	convert("", "absent.yaml").expect(t, 1, "", "absent.yaml")
	convert(secret, "--force").expect(t, 1, "", "use --out DIR")
	convert(secret, "--out", "manifests/db.yaml").expect(t, 1, "", "is a file")
	convert(secret, "--out", "infra", "--replace", checkout, "--no-tidy").expect(t, 0, filepath.Join("infra", "main.go"), "dbPassword")

	// These files change the objects, although they do not look like objects themselves.
	write(t, "manifests/kustomization.yaml", "namespace: shop\nresources: [db.yaml]\n")
	convert("", "manifests").expect(t, 1, "", "kubectl kustomize")
	write(t, "chart/Chart.yaml", "apiVersion: v2\nname: db\n")
	write(t, "chart/templates/db.yaml", secret+"type: '{{ .Values.type }}'\n")
	convert("", "chart").expect(t, 1, "", "helm template")
}
