package slim

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestExamples(t *testing.T) {
	root, _ := filepath.Glob("../../examples/*/Pulumi.yaml")
	dev, _ := filepath.Glob("../examples/*/Pulumi.yaml")
	if len(root) < 3 || len(dev) < 1 {
		t.Fatalf("found only %v and %v", root, dev)
	}
	for _, project := range slices.Concat(root, dev) {
		t.Run(filepath.Base(filepath.Dir(project)), func(t *testing.T) {
			expectTexts(t, expectSameRequests(t, filepath.Dir(project)), `"type":"kubernetes:`)
		})
	}
}

// Each program reaches something in our own SDK that its source does not name. The texts show that it got there.
func TestWhatOnlyReflectionReaches(t *testing.T) {
	for name, texts := range map[string][]string{
		"applyt":     {"v1.ContainerPortArrayOutput", "v1.TolerationOutput", "v1.AffinityPtrOutput"},
		"tooutput":   {"v1.PodSpecOutput", "v1.ProbePtrOutput", `"runAsUser":7`, "v1.SecretOutput"},
		"children":   {"*v1.Deployment", "*v1.ConfigMap", "*kubernetes.GenericResource"},
		"token":      {"*v1.Secret", "*v1.Deployment", `[\"core/v1\"]`},
		"references": {"*v1.ConfigMap", "*v1.Service", "getResource"},
		"generic":    {"v1.PodTemplateSpecOutput", "v1.ContainerArrayOutput", `"name":"web"`},
		"reflection": {"v1.PodSecurityContextPtrOutput"},
		"helper":     {`"has":"true"`},
	} {
		t.Run(name, func(t *testing.T) { expectTexts(t, expectSameRequests(t, filepath.Join("testdata", name)), texts...) })
	}
}

func TestLittleIsKept(t *testing.T) {
	for dir, limit := range map[string]int{"../bench/testdata/web": 35, "../bench/testdata/platform": 110} {
		if summary := buildSlim(t, dir).Summary; summary.Outputs == 0 || summary.KeptOutputs > limit || len(summary.Doubts) > 0 {
			t.Errorf("%s keeps %+v, want at most %d Output types", dir, summary, limit)
		}
	}
}
