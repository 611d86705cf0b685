package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestExplain(t *testing.T) {
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	crd, err := os.ReadFile("../../examples/crds/crontab.yaml")
	check(t, err)
	for line, want := range map[string]result{
		"":                                 {0, "appsv1.NewDeployment", ""},
		"deploy.spec.replicas":             {0, "Replicas: pulumi.Int(...)", "--download"},
		"deploy.spec.replicas --download":  {1, "", "cannot download k8s.io/api@"},
		"hpa --api-version autoscaling/v1": {0, "autoscalingv1.NewHorizontalPodAutoscaler", ""},
		"pod --recursive":                  {0, "ContainerPort: pulumi.Int(...)", ""},
		"crontab.spec --crds -":            {0, "Schedule: pulumi.String(...)", ""},
		"crontab --crds absent.yaml":       {1, "", "absent.yaml"},
		"deploy.spec.replica":              {1, "", "Did you mean deployment.spec.replicas?"},
	} {
		t.Run(line, func(t *testing.T) {
			lazyk8s(t.Context(), string(crd), strings.Fields("explain "+line)...).expect(t, want.code, want.stdout, want.stderr)
		})
	}
}

// BenchmarkExplain times the whole command, from the start of its process, with the descriptions on disk.
func BenchmarkExplain(b *testing.B) {
	command := filepath.Join(b.TempDir(), "lazyk8s")
	run := func(b *testing.B, name string, args ...string) time.Duration {
		process := exec.Command(name, args...)
		if output, err := process.CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", process, err, output)
		}
		return process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	}
	run(b, "go", "build", "-o", command, ".")
	run(b, command, "explain", "pod.metadata", "--download")
	for _, line := range []string{"version", "explain deployment.spec.strategy", "explain pod.spec", "explain cronjob --recursive"} {
		b.Run(line, func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				cpu += run(b, command, strings.Fields(line)...)
			}
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}
