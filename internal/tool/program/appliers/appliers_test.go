package appliers

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

const program = `package main
import (
	"context"; "encoding/json"; "fmt"; "slices"; "strings"; "sync"
	"example.com/app/lib"
	"example.com/other/iam"; "example.com/other/platform"; "example.com/other/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"; "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"; "github.com/pulumi/pulumi/sdk/v3/go/pulumix"
)
type hook func(string)
type app struct{ c *pulumi.Context; hook hook; Name pulumi.StringOutput }
func (a app) deploy(s string) { iam.NewRole(a.c, s, nil) }
func (a app) String() string { return "app" }
type loud struct{ *pulumi.Context }
func (l loud) String() string { l.RegisterResource("t", "n"); return "" }
type adder interface{ Add(string) }
func hash(s string) string { return s }
func logged(c *pulumi.Context, s string) { c.Log.Info(s, nil) }
func each[T any](v T) T { return v }
const sizeKey = "size"
func run(pc *pulumi.Context, x pulumi.StringOutput, a app, closure func(string), hooks []hook, some adder, named func(string) string, boxed any) {
	site := platform.New(pc)
	role, _ := iam.NewRole(pc, "r", nil)
	cfg := config.New(pc, "")
	prefix := cfg.Get("prefix")
	lower := func(s string) string { return strings.ToLower(s) }
	swapped := func(string) {}
	swapped = closure
	once := sync.OnceFunc(func() { a.deploy("x") })
	add := site.Add
	alias := pc
	var store sync.Map
	x.ApplyT(func(s string) string { return strings.ToUpper(hash(string(s))) })
	x.ApplyT(func(s string) error { return pc.Log.Info(s, nil) })
	x.ApplyT(strings.ToUpper)
	x.ApplyT(hash)
	x.ApplyT(func(s string) string { return lower(s) + a.String() + pc.Stack() + prefix + each(s) + each[string](s) })
	x.ApplyT(func(s string) { iam.GetPolicyDocument(pc, config.Require(pc, s), cfg.RequireInt(sizeKey)) })
	x.ApplyT(func(s string) (string, error) { text, err := json.Marshal(map[string]any{"a": []byte(s)}); return string(text), errors.New(err.Error()) })
	x.ApplyT(func(s string) { yaml.Marshal(s); yaml.NewEncoder().Encode(fmt.Sprint(s, a, site.Host)) })
	x.ApplyT(func(s string) { logged(pc, platform.Label(s) + site.URL(s)) })
	x.ApplyT(func(s string) pulumi.StringOutput { return pulumi.Sprintf("%s", role.Meta.Name().Elem(), pulumi.String(s)).(pulumi.StringOutput) })
	x.ApplyT(func(all []string) { slices.SortFunc(all, func(a, b string) int { return len(a) }) })
	x.ApplyT(func(s string) any { return iam.Args{Items: iam.Items{{Name: hash(s)}}} })
	x.ApplyT(func(s string) any { return iam.Args{Items: iam.Items{{Name: site.Add(s)}}} }) // creates
	x.ApplyT(func(s string) { iam.GetPolicyDocument(pc, closure(s)) }) // creates
	x.ApplyT(func(s string) { iam.NewRole(pc, s, nil) }) // creates
	x.ApplyT(func(s string) { iam.Attach(alias) }) // creates
	x.ApplyT(func(s string) { c, _ := store.Load(s); iam.NewRole(c, s, nil) }) // creates
	x.ApplyT(func(s string) { lib.New(a.c) }) // creates
	x.ApplyTWithContext(background, func(_ context.Context, s string) { a.deploy(s) }) // creates
	x.ApplyT(func(s string) { closure(s) }) // creates
	pulumix.Apply(x, closure) // creates
	x.ApplyT(func(s string) { site.Add(s) }) // creates
	x.ApplyT(site.Add) // creates
	x.ApplyT(platform.Global) // creates
	x.ApplyT(func(s string) { platform.GetOrCreate(pc) }) // creates
	x.ApplyT(func(s string) { add(s) }) // creates
	x.ApplyT(func(s string) { some.Add(s) }) // creates
	x.ApplyT(func(s string) { a.hook(s) }) // creates
	x.ApplyT(func(s string) { swapped(s) }) // creates
	x.ApplyT(func(s string) { hooks[0](s) }) // creates
	x.ApplyT(func(s string) { for _, hash := range hooks { hash(s) } }) // creates
	x.ApplyT(func(s string) { boxed.(func())() }) // creates
	x.ApplyT(func(s string) { once() }) // creates
	x.ApplyT(func(s string) { yaml.Each(once) }) // creates
	x.ApplyT(func(s string) { yaml.Each(closure) }) // creates
	x.ApplyT(func(s string) { yaml.All(hooks) }) // creates
	x.ApplyT(func(s string) any { return pulumi.StringMap{named(s): nil} }) // creates
	x.ApplyT(func(s string) any { return pulumi.StringMap{string(s): nil, strings.ToUpper(s): nil, sizeKey: nil} })
	x.ApplyT(func(s string) { fmt.Sprint(loud{}) }) // creates
}`

const usesPulumi = "\nimport (\"example.com/other/iam\"; \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\")\n"

const platform = "package platform" + usesPulumi + `type Site struct{ c *pulumi.Context; Host string }
var saved *pulumi.Context
func New(c *pulumi.Context) *Site { saved = c; return &Site{c: c} }
func (s *Site) Add(name string) string { iam.NewRole(s.c, name, nil); return name }
func (s *Site) URL(path string) string { return s.Host + path }
func Global(name string) { iam.NewRole(saved, name, nil) }
func Label(name string) string { return name }
func GetOrCreate(c *pulumi.Context) { iam.NewRole(c, "r", nil) }
func Unused(c *pulumi.Context) { x.ApplyT(Global) }`

// readProgram lists modules that only have the right imports, since nothing is compiled.
func readProgram(t *testing.T) *Source {
	dir := t.TempDir()
	const creates = "package lib" + usesPulumi + "func New(ctx *pulumi.Context) { iam.NewRole(ctx); x.ApplyT(func(string) { New(ctx) }) } // creates"
	for name, text := range map[string]string{
		"app/go.mod": "module example.com/app\ngo 1.25\nrequire (\nexample.com/other v0.0.0\n" + self.PulumiModule + " v3.0.0\n)\n" +
			"replace example.com/other => ../other\nreplace " + self.PulumiModule + " => ../pulumi",
		"app/cmd/main.go": program, "app/lib/lib.go": creates, "app/lib/lib_test.go": creates, "app/unused/lib.go": creates,
		"other/go.mod": "module example.com/other", "other/platform/p.go": platform, "other/yaml/y.go": "package yaml",
		"other/iam/role.go": "// Code generated by pulumi-language-go DO NOT EDIT.\npackage iam\nimport \"" + self.PulumiPackage + "\"",
		"pulumi/go.mod":     "module " + self.PulumiModule, "pulumi/go/pulumi/p.go": "package pulumi",
		"pulumi/go/pulumi/config/c.go": "package config", "pulumi/go/pulumix/x.go": "package pulumix",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Read(t.Context(), gocmd.Go{Dir: filepath.Join(dir, "app", "cmd")})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyAppliersThatCannotCreateAreHarmless(t *testing.T) {
	p := readProgram(t).Program(manifest.Position{})
	want := strings.Count(program, "// creates") + 1
	for function, reached := range p.callbacks {
		at := p.position(function.Pos())
		text, _ := os.ReadFile(at.Source)
		if line := strings.Split(string(text), "\n")[at.Line-1]; reached.mayCreate != strings.HasSuffix(line, "// creates") {
			t.Errorf("may create: %t for %s", reached.mayCreate, line)
		} else if reached.mayCreate {
			want--
		}
	}
	if want != 0 {
		t.Errorf("%d were not found", want)
	}
	if got := p.RequiredLate(); !slices.Equal(got, []Requirement{{"size", "Int"}}) {
		t.Errorf("the program requires %v", got)
	}
}

func TestReportedFunctionsOfOtherModules(t *testing.T) {
	s := readProgram(t)
	for _, c := range []struct {
		pkg, name, file string
		line            int
		want            bool
	}{
		{"example.com/other/platform", ".Global", "p.go", 8, true},
		{"example.com/other/platform", ".Label", "p.go", 9, false},
		{"example.com/other/platform", ".(*Site).Add-fm", "<autogenerated>", 1, true},
		{"example.com/other/platform", ".(*Site).URL-fm", "<autogenerated>", 1, false},
		{"example.com/other/platform", ".SiteOutput.Add.func1", "p.go", 99, true},
		{"example.com/other/iam", ".RoleOutput.Arn.func1", "role.go", 9, false},
		{"example.com/other/iam", ".NewChart.func1", "role.go", 9, true},
		{"example.com/other/yaml", ".Marshal", "y.go", 9, false},
		{"example.com/other/yaml", ".Memoize[...].func1", "y.go", 9, true},
		{"example.com/absent", ".F", "f.go", 9, true},
		{"reflect", ".makeFuncStub", "asm.s", 9, true},
		{"strings", ".ToUpper", "strings.go", 9, false},
	} {
		if _, got := s.mayCreateAt(c.pkg, c.name, manifest.Position{Source: c.file, Line: c.line}); got != c.want {
			t.Errorf("may create: %t for %s%s", got, c.pkg, c.name)
		}
	}
}
