package crd

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

// BenchmarkGenerate plans one package of many kinds. Time and memory should follow their number.
// The memory is the most that the process has had, so the sizes go from small to large.
func BenchmarkGenerate(b *testing.B) {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	var properties strings.Builder
	for i := range 20 {
		fmt.Fprintf(&properties, "f%d: {type: object, description: %q, properties: {a: {type: string}, b: {type: integer}}}, ", i, strings.Repeat("Some words. ", 100))
	}
	for _, count := range []int{30, 300} {
		var text []byte
		for i := range count {
			text = fmt.Appendf(text, "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {group: example.com, scope: Cluster, "+
				"names: {kind: K%dx}, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {%s}}}}]}}\n", i, &properties)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				objects, err := manifest.Decode("crds.yaml", text, manifest.Options{})
				if err == nil {
					_, err = Generate(objects, dir)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "peak-MB")
		})
	}
}
