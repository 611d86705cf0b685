package kubetest

import (
	"context"
	"os"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/render"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

const updateVariable = "KUBETEST_UPDATE"

// unquotedSecret matches the mark as the first release wrote it into golden files.
var unquotedSecret = regexp.MustCompile(`(?m)(: |- )\[secret\]$`)

// YAML returns the objects as `lazyk8s render` prints them, with secrets redacted.
// An unknown value fails the test. If the program has secrets, it runs again with stand-ins for them.
func (s *Stack) YAML() string {
	s.t.Helper()
	objects, gaps := s.printable()
	if _, err := (gap.Policy{NeedsValues: true, AllowUnknown: s.allowUnknown}).Decide(gaps); err != nil {
		s.t.Fatal(err)
	}
	return s.print(render.Printer{}, objects)
}

func (s *Stack) print(printer render.Printer, objects []provider.Object) string {
	s.t.Helper()
	documents, err := printer.Print(objects)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(render.Join(documents))
}

// wasYAML reports whether an earlier release wrote a text for these objects. Those have
// no label beside a placeholder, and mask no more than Pulumi marks outside charts.
func (s *Stack) wasYAML(text string) bool {
	objects, _ := s.printable()
	for i, o := range s.Objects {
		if !o.source.InChart() {
			objects[i] = o.source
		}
	}
	return s.print(render.Printer{Unguarded: true}, objects) == unquotedSecret.ReplaceAllString(text, "$1'[secret]'")
}

// Golden fails the test if [Stack.YAML] differs from a file, or the file is missing.
// With KUBETEST_UPDATE=1 in the environment it writes the file instead.
func (s *Stack) Golden(path string) {
	s.t.Helper()
	got := s.YAML()
	if os.Getenv(updateVariable) == "1" {
		if err := atomicfs.Apply(context.Background(), []atomicfs.Change{{Path: path, Data: []byte(got)}}); err != nil {
			s.t.Fatal(err)
		}
		return
	}
	const hint = "to accept the program's objects, run the test with " + updateVariable + "=1"
	text, err := os.ReadFile(path)
	if err != nil {
		s.t.Fatalf("%v; %s", err, hint)
	}
	// Git may have changed the line ends.
	if want := strings.ReplaceAll(string(text), "\r\n", "\n"); got != want && !s.wasYAML(want) {
		s.t.Errorf("the objects differ from %s; %s\n%s", path, hint, udiff.Unified(path, "program", want, got))
	}
}
