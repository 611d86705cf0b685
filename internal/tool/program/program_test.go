package program

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

func TestOnlyAppliersThatMayCreateAreFound(t *testing.T) {
	dir := t.TempDir()
	const main = `package main
import "example.com/app/lib"
type app struct{ c *pulumi.Context }
func (a app) deploy(string) {}
func hash(s string) string { return s }
func run(pc *pulumi.Context, a app, closure func(string)) {
	x.ApplyT(func(s string) string { return strings.ToUpper(hash(string(s))) })
	x.ApplyT(func(s string) error { return pc.Log.Info(s, nil) })
	x.ApplyT(strings.ToUpper)
	x.ApplyT(hash)
	x.ApplyT(func(s string) { corev1.NewSecret(pc, s, nil) }) // creates
	x.ApplyT(func(s string) { lib.New(a.c) }) // creates
	x.ApplyTWithContext(background, func(_ context.Context, s string) { a.deploy(s) }) // creates
	x.ApplyT(func(s string) { closure(s) }) // creates
	pulumix.Apply(x, closure) // creates
}`
	const creates = "package lib\nfunc New(ctx *pulumi.Context) { x.ApplyT(func(string) { New(ctx) }) } // creates"
	want := 6
	for name, text := range map[string]string{
		"go.mod": "module example.com/app", "cmd/main.go": main, "lib/lib.go": creates, "lib/lib_test.go": creates, "unused/lib.go": creates,
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	found := findAppliers(filepath.Join(dir, "cmd"))
	for _, a := range found {
		text, _ := os.ReadFile(a.file)
		if line := strings.Split(string(text), "\n")[a.from-1]; !strings.HasSuffix(line, "// creates") {
			t.Errorf("found %s", line)
		}
	}
	if len(found) != want {
		t.Errorf("found %v, want %d", found, want)
	}
}

func TestSecretConfigIsHiddenWhereTheProgramDidNotMarkIt(t *testing.T) {
	data := map[string]any{"url": "db://web:hunter2@db", "encoded": "aHVudGVyMg==", "image": "redis:7", "marked": value.Secret{Value: "redis"}, "one": "1", "key": "[a long key]"}
	fields := map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": data}
	objects := []provider.Object{{Fields: fields, Resource: new(engine.Resource)}}
	concealConfig(objects, &project.Stack{Secrets: []string{"hunter2", "redis", "1", "Config", "a long key\n"}},
		func(map[string]string) ([]provider.Object, error) {
			return nil, errors.New("the program refuses the decoys")
		})
	for key, want := range map[string]bool{"url": true, "encoded": true, "image": true, "marked": true, "one": false, "key": true} {
		if got := value.Contains[value.Secret](value.At(objects[0].Fields, "data", key)); got != want || objects[0].Fields["kind"] != "ConfigMap" {
			t.Errorf("%s is secret: %t", key, got)
		}
	}
}
