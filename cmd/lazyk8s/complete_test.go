package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a/Pulumi.yaml", "b/Pulumi.yaml"} {
		write(t, name, "name: shop\nruntime: go\n")
	}
	for _, name := range []string{"a/Pulumi.dev.yaml", "a/Pulumi.prod.yaml", "b/Pulumi.dev.yaml", "b/Pulumi.test.yaml"} {
		write(t, name, "config: {}\n")
	}
	for _, line := range []string{"init --initial-branch=trunk", "commit --allow-empty --no-gpg-sign --message=First", "update-ref refs/tags/v1 HEAD", "update-ref refs/remotes/origin/next HEAD"} {
		check(t, exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@example.com "+line)...).Run())
	}
	for line, want := range map[string]string{
		"render a --stack ":                                 "dev prod",
		"check ./... --stack ":                              "dev prod test",
		"diff b --stack ":                                   "dev test",
		"render absent --stack ":                            "",
		"diff ./... --base ":                                "trunk origin/next v1 HEAD",
		"explain statefulse":                                "statefulset statefulsetlist",
		"explain deploy.spec.strategy.":                     "deploy.spec.strategy.rollingUpdate deploy.spec.strategy.type",
		"explain hpa.spec.tar":                              "",
		"explain --api-version autoscaling/v1 hpa.spec.tar": "hpa.spec.targetCPUUtilizationPercentage",
		"explain nothing.":                                  "",
	} {
		out := lazyk8s(t.Context(), "", strings.Split("__complete "+line, " ")...).stdout
		if offers, _, _ := strings.Cut(out, ":"); strings.Join(strings.Fields(offers), " ") != want {
			t.Errorf("%q offers %q, want %q", line, out, want)
		}
	}
}
