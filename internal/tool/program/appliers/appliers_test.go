package appliers

import (
	"errors"
	"go/ast"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
)

func TestOnlyAppliersThatMayCreateAreFound(t *testing.T) {
	dir := t.TempDir()
	const main = `package main
import "example.com/app/lib"
type app struct{ c *pulumi.Context }
func (a app) deploy(s string) { corev1.NewSecret(a.c, s, nil) }
func (a app) String() string { return "app" }
func hash(s string) string { return s }
func run(pc *pulumi.Context, a app, closure func(string)) {
	x.ApplyT(func(s string) string { return strings.ToUpper(hash(string(s))) })
	x.ApplyT(func(s string) error { return pc.Log.Info(s, nil) })
	x.ApplyT(strings.ToUpper)
	x.ApplyT(hash)
	lower := func(s string) string { return strings.ToLower(s) }
	x.ApplyT(func(s string) string { return lower(s) + a.String() + pc.Stack() })
	x.ApplyT(func(s string) { iam.GetPolicyDocument(pc, config.Require(pc, s)) })
	x.ApplyT(func(s string) { iam.GetPolicyDocument(pc, closure(s)) }) // creates
	x.ApplyT(func(s string) { corev1.NewSecret(pc, s, nil) }) // creates
	x.ApplyT(func(s string) { lib.New(a.c) }) // creates
	x.ApplyTWithContext(background, func(_ context.Context, s string) { a.deploy(s) }) // creates
	x.ApplyT(func(s string) { closure(s) }) // creates
	pulumix.Apply(x, closure) // creates
}`
	const creates = "package lib\nfunc New(ctx *pulumi.Context) { x.ApplyT(func(string) { New(ctx) }) } // creates"
	want := 7
	for name, text := range map[string]string{
		"go.mod": "module example.com/app", "cmd/main.go": main, "lib/lib.go": creates, "lib/lib_test.go": creates, "unused/lib.go": creates,
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	s := Read(filepath.Join(dir, "cmd"), manifest.Position{})
	inspect(s.reached, func(node ast.Node) {
		if function := callback(node); function != nil {
			at := s.position(function.Pos())
			text, _ := os.ReadFile(at.Source)
			line := strings.Split(string(text), "\n")[at.Line-1]
			if _, got := s.reach(function); got != strings.HasSuffix(line, "// creates") {
				t.Errorf("may create: %t for %s", got, line)
			} else if got {
				want--
			}
		}
	})
	if want != 0 {
		t.Errorf("%d were not found", want)
	}
}
