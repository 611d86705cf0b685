package parity

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/render"
)

func TestCoexistence(t *testing.T) {
	for name, first := range map[string]string{"lazyk8s first": ourRoot, "official first": officialRoot} {
		t.Run(name, func(t *testing.T) {
			if first == officialRoot {
				initOfficialFirst(t)
			}
			var stderr strings.Builder
			both := program.New("testdata/coexist", nil)
			defer both.Release()
			// The build must not get the setting: Go's cache would keep the compiler's own trace, and print it in every later build.
			result, err := both.Run(t.Context(), program.Options{Env: []string{"GODEBUG=inittrace=1"}}, &stderr)
			log := stderr.String()
			if err != nil || !strings.Contains(log, "seen: [theirs ours shop their-output our-output]") {
				t.Fatalf("%v\n%s", err, log[max(0, len(log)-3000):])
			}
			ours, theirs := strings.Index(log, "init "+ourRoot+"/rbac/v1 "), strings.Index(log, "init "+officialRoot+"/rbac/v1 ")
			if ours < 0 || theirs < 0 || (ours < theirs) != (first == ourRoot) {
				t.Errorf("the SDKs were initialised in the other order: ours at %d, theirs at %d", ours, theirs)
			}
			documents, err := render.Printer{}.Print(result.Objects)
			if text := string(render.Join(documents)); err != nil || !strings.Contains(text, "name: typed\n  namespace: shop") {
				t.Errorf("our resource did not use the official provider: %v\n%s", err, text)
			}
		})
	}
}

// initOfficialFirst builds with one more file in each of our packages, which imports its
// official twin. Go orders initialisation by dependency and then by import path, so
// the order of a program's own imports would change nothing.
func initOfficialFirst(t *testing.T) {
	scratch, replace := t.TempDir(), map[string]string{}
	write := func(name string, text []byte) string {
		path := filepath.Join(scratch, name)
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for dir, twin := range map[string]string{"kubernetes": "", "rbac/v1": "/rbac/v1", "yaml/v2": "/yaml/v2"} {
		path, err := filepath.Abs(filepath.Join("..", "..", dir, "twin.go"))
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(dir)
		replace[path] = write(name+".go", []byte("package "+name+"\n\nimport _ \""+officialRoot+twin+"\"\n"))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	flags, envErr := exec.Command("go", "env", "GOFLAGS").Output()
	if err != nil || envErr != nil {
		t.Fatal(err, envErr)
	}
	t.Setenv("GOFLAGS", strings.TrimSpace(string(flags))+" -overlay="+write("overlay.json", overlay))
}
