//go:build heavy && unix

package check

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cpuTime returns the processor time of this process and of its children that have ended.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkBadKeys shows whether the cost of one object follows the number of its faults.
func BenchmarkBadKeys(b *testing.B) {
	checker, err := New(b.Context(), Options{})
	if err == nil {
		_, err = checker.validator.Build(b.Context())
	}
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct{ name, head, line string }{
		{"data", "kind: ConfigMap\nmetadata: {name: a}\ndata:\n", "  bad key %d: a\n"},
		{"secret", "kind: Secret\nmetadata: {name: a}\nstringData:\n", "  bad key %d: a\n"},
		{"labels", "kind: ConfigMap\nmetadata:\n  name: a\n  labels:\n", "    bad key %d: a\n"},
		{"types", "kind: ConfigMap\nmetadata: {name: a}\ndata:\n", "  key%d: 1\n  bad key %[1]d: a\n"},
		{"fields", "kind: ConfigMap\nmetadata: {name: a}\n", "field%d: a\n"},
	} {
		for _, keys := range []int{3000, 30000} {
			b.Run(fmt.Sprint(c.name, "/", keys), func(b *testing.B) {
				var text strings.Builder
				text.WriteString("apiVersion: v1\n" + c.head)
				for i := range keys {
					fmt.Fprintf(&text, c.line, i)
				}
				before := cpuTime(b)
				for b.Loop() {
					input, err := ReadManifests(b.Context(), []string{Stdin}, strings.NewReader(text.String()))
					if err != nil {
						b.Fatal(err)
					}
					if r, err := checker.Check(b.Context(), input); err != nil || r.Errors < keys {
						b.Fatal("the faults were not all found: ", err)
					}
				}
				b.ReportMetric((cpuTime(b)-before).Seconds()/float64(b.N), "cpu-s/op")
			})
		}
	}
}
