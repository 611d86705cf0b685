package kubetest

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/render"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

const updateVariable = "KUBETEST_UPDATE"

// unquotedSecret matches the mark as the first release wrote it into golden files.
var unquotedSecret = regexp.MustCompile(`(?m)(: |- )\[secret\]$`)

// YAML returns the objects as `lazyk8s render` prints them, with secrets redacted.
// An unknown value, or a chart that waits for one, fails the test. Like [Object.IsUnknown], it may run the program again.
func (s *Stack) YAML() string {
	s.t.Helper()
	s.findDerivedUnknowns()
	objects := make([]provider.Object, len(s.Objects))
	for i, o := range s.Objects {
		objects[i] = o.source
	}
	documents, err := render.Printer{Advice: advice}.Print(objects)
	if err := errors.Join(s.unexpanded, err); err != nil {
		s.t.Fatal(err)
	}
	return string(render.Join(documents))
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
	if want := strings.ReplaceAll(string(text), "\r\n", "\n"); got != want && got != unquotedSecret.ReplaceAllString(want, "$1'[secret]'") {
		s.t.Errorf("the objects differ from %s; %s\n%s", path, hint, udiff.Unified(path, "program", want, got))
	}
}
