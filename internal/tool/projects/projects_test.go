package projects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func inRepository(t *testing.T) {
	t.Helper()
	const program = "name: a\nruntime: go\n"
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"apps/web/Pulumi.yaml": program, "apps/web/Pulumi.dev.yaml": "", "apps/web/Pulumi.prod.yaml": "", "apps/web/Pulumi.prod.deploy.yaml": "",
		"apps/db/Pulumi.yml": program + "stackConfigDir: stacks\n", "apps/db/stacks/Pulumi.staging.yml": "", "apps/db/Pulumi.unused.yml": "",
		"bare/Pulumi.yaml": program, "broken/Pulumi.yaml": "\t", "docs/a.md": "", "loose/main.go": "",
		"python/Pulumi.yaml": "name: a\nruntime: python\n", "apps/testdata/Pulumi.yaml": program, "apps/.old/Pulumi.yaml": program,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSelect(t *testing.T) {
	inRepository(t)
	for _, c := range []struct{ args, stacks, want string }{
		{"./...", "", `apps/db ["staging"]; apps/web ["dev" "prod"]; bare [""]; broken [""] unreadable`},
		{"apps/... apps/web", "", `apps/db ["staging"]; apps/web ["dev" "prod"]`},
		{"apps/...", "prod prod", `apps/web ["prod"]`},
		{"apps/...", "acme/a/prod staging", `apps/db ["staging"]; apps/web ["acme/a/prod"]`},
		{"apps/web", "", `apps/web [""] and not [prod]`},
		{"apps/web", "dev prod", `apps/web ["dev" "prod"]`},
		{"bare", "any", `bare ["any"]`},
		{"loose", "", `loose [""]`},
		{"apps/web", "dev prd", `stack "prd" has no file in apps/web; did you mean "prod"? The stacks are: dev, prod`},
		{"apps/web apps/db", "prod", `stack "prod" has no file in apps/db; did you mean "staging"? The stacks are: staging`},
		{"./...", "stagin", `stack "stagin" has no file in ./...; did you mean "staging"? The stacks are: dev, prod, staging`},
		{"", "", ". is not a Pulumi project, but has projects below it: apps/db, apps/web, bare, broken. Name one, or write ./... for all of them"},
		{"docs", "", "docs holds no Pulumi program, since it has no Pulumi.yaml and no Go file; name the project's folder"},
		{"python/...", "", "python/... matches no Pulumi Go project; each needs a Pulumi.yaml whose runtime is go"},
		{"missing/...", "", "missing is not a folder"},
	} {
		chosen, err := Select(strings.Fields(c.args), strings.Fields(c.stacks))
		var got []string
		for _, p := range chosen {
			text := fmt.Sprintf("%s %q", filepath.ToSlash(p.Dir), p.Stacks)
			if len(p.Others) > 0 {
				text += fmt.Sprint(" and not ", p.Others)
			}
			if p.Err != nil {
				text += " unreadable"
			}
			got = append(got, text)
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if text := strings.Join(got, "; "); text != c.want {
			t.Errorf("%s with stacks %q:\n got %s\nwant %s", c.args, c.stacks, text, c.want)
		}
	}
}

type built struct{ releases *atomic.Int32 }

func (b built) Release() { b.releases.Add(1) }

func TestRunBuildsOnceAndHidesNothing(t *testing.T) {
	var builds, releases atomic.Int32
	var together sync.WaitGroup
	together.Add(2)
	var stderr strings.Builder
	outcomes := Run(t.Context(), []Project{
		{Dir: "a", Stacks: []string{"", "prod"}}, {Dir: "b", Stacks: []string{"x", "y"}}, {Dir: "c", Stacks: []string{"x"}, Err: errors.New("unreadable")},
	}, &stderr, func(_ context.Context, dir string, _ io.Writer) (built, error) {
		if builds.Add(1); dir == "b" {
			return built{}, errors.New("no build")
		}
		return built{&releases}, nil
	}, func(_ context.Context, _ built, target Target, stderr io.Writer) (int32, error) {
		together.Done()
		together.Wait() // it would hang if the stacks took turns
		_, err := io.WriteString(stderr, "one\ntwo")
		if target.Stack == "" {
			err = errors.New("no run")
		}
		return releases.Load(), err
	})
	var got []string
	for _, o := range outcomes {
		got = append(got, fmt.Sprint(o.Target, o.Result, o.Err))
	}
	if want := []string{"a (dev) 0 no run", "a (prod) 0 <nil>", "b (x) 0 no build", "b (y) 0 no build", "c (x) 0 unreadable"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if builds.Load() != 2 || releases.Load() != 1 {
		t.Errorf("%d builds and %d releases", builds.Load(), releases.Load())
	}
	if lines := slices.Sorted(strings.Lines(stderr.String())); strings.Join(lines, "") != "a (dev): one\na (dev): two\na (prod): one\na (prod): two\n" {
		t.Errorf("standard error: %q", lines)
	}
}
