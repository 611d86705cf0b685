package convert

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkThousandObjects converts 53 copies of ingress-nginx's 19 objects, and reports the command's
// CPU time and its longest file. The budget is two seconds.
func BenchmarkThousandObjects(b *testing.B) {
	original, p := read(b, shared(b, "manifests"), "ingress-nginx.yaml"), newProject(b)
	var input []byte
	for i := range 53 {
		renamed := bytes.ReplaceAll(original, []byte("ingress-nginx"), fmt.Append(nil, "ingress-", i))
		input = append(append(input, bytes.ReplaceAll(renamed, []byte("name: nginx"), fmt.Append(nil, "name: nginx-", i))...), "\n---\n"...)
	}
	file := p.write(b, "input.yaml", input)
	var cpu time.Duration
	var out string
	for b.Loop() {
		out = b.TempDir()
		cmd := exec.Command(lazyk8s, "convert", file, "--out", out, "--replace", checkout, "--no-tidy")
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	files, err := filepath.Glob(filepath.Join(out, "*.go"))
	check(b, err)
	longest := 0
	for _, file := range files {
		longest = max(longest, bytes.Count(read(b, file), []byte("\n")))
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(len(files)), "files")
	b.ReportMetric(float64(longest), "lines/longest-file")
}
