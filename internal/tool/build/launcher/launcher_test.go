package launcher

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

func newProject(t *testing.T, name, text string) Project {
	dir := t.TempDir()
	p := Project{File: filepath.Join(dir, name), ProgramDir: dir}
	write(t, p.File, text)
	return p
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func enable(t *testing.T, p Project) {
	t.Helper()
	if err := p.Enable(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func expectDisabled(t *testing.T, p Project, wantOutcome Outcome, want string) {
	t.Helper()
	if outcome, err := p.Disable(t.Context()); outcome != wantOutcome || err != nil {
		t.Fatalf("got outcome %d and %v, want outcome %d", outcome, err, wantOutcome)
	}
	if files, _ := os.ReadDir(p.ProgramDir); read(t, p.File) != want || len(files) != 1 {
		t.Errorf("the folder has %v, and the project file is %q, want %q", files, read(t, p.File), want)
	}
}

func TestEnableEditsOnlyTheRuntimeAndDisableRestoresIt(t *testing.T) {
	const binary = "binary: ./lazyk8s-run"
	for before, after := range map[string]string{
		"runtime: go": "runtime:\n  name: go\n  options:\n    " + binary,
		"runtime:   'go'  # é\n\n# kept\ndescription: x\n":                "runtime:\n  name: 'go'  # é\n  options:\n    " + binary + "\n\n# kept\ndescription: x\n",
		"runtime:\n    name: go # why\n":                                  "runtime:\n    name: go # why\n    options:\n        " + binary + "\n",
		"runtime:\n  name: go\n  options:\n":                              "runtime:\n  name: go\n  options:\n    " + binary + "\n",
		"runtime:\n  name: go\n  options: {}\n":                           "runtime:\n  name: go\n  options: {" + binary + "}\n",
		"runtime:\n  options:\n    other: 1\n  name: go\n":                "runtime:\n  options:\n    " + binary + "\n    other: 1\n  name: go\n",
		"runtime:\n  name: go\n  options:\n    buildTarget: bin/é # x\n":  "runtime:\n  name: go\n  options:\n    " + binary + " # x\n",
		"runtime: {name: go}\n":                                           "runtime: {options: {" + binary + "}, name: go}\n",
		"runtime: {name: go, options: {buildTarget: \"bin\\\\a\", a: 1}}": "runtime: {name: go, options: {" + binary + ", a: 1}}",
	} {
		for form, save := range map[string]func(string) string{
			"plain": func(text string) string { return "# The shop.\nname: shop\n" + text },
			"Windows": func(text string) string {
				return byteOrderMark + strings.ReplaceAll(text+"\nname: shop\n", "\n", "\r\n")
			},
		} {
			t.Run(form+" "+before, func(t *testing.T) {
				p := newProject(t, "Pulumi.yaml", save(before))
				enable(t, p)
				enable(t, p)
				if got := read(t, p.File); got != save(after) {
					t.Errorf("got %q, want %q", got, save(after))
				}
				expectPulumiReadsOption(t, p)
				expectDisabled(t, p, Restored, save(before))
				expectDisabled(t, p, NotEnabled, save(before))
			})
		}
	}
}

func expectPulumiReadsOption(t *testing.T, p Project) {
	t.Helper()
	project, err := workspace.LoadProject(p.File)
	if err != nil || project.Runtime.Name() != "go" || project.Runtime.Options()["binary"] != option {
		t.Errorf("Pulumi reads %+v, %v", project, err)
	}
}

func TestJSON(t *testing.T) {
	for _, text := range []string{`{"name": "shop", "runtime": "go"}`, "{\n\t\"name\": \"shop\",\n\t\"runtime\": {\"name\": \"go\"}\n}\n"} {
		p := newProject(t, "Pulumi.json", text)
		enable(t, p)
		expectPulumiReadsOption(t, p)
		expectDisabled(t, p, Restored, text)
	}
}

func TestDisableKeepsLaterEdits(t *testing.T) {
	const text = "name: shop\nruntime: go\n"
	for name, c := range map[string]struct {
		old, new string
		outcome  Outcome
		want     string
	}{
		"another setting":   {"name: shop", "name: store # new", Restored, "name: store # new\nruntime: go\n"},
		"git's line breaks": {"\n", "\r\n", Restored, "name: shop\r\nruntime: go\r\n"},
		"another option":    {"-run\n", "-run\n    other: 1 # why\n", Rewritten, "name: shop\nruntime:\n  name: go\n  options:\n    other: 1 # why\n"},
		"another layout":    {"  ", "    ", Rewritten, "name: shop\nruntime:\n    name: go\n"},
		"a comment":         {"    binary: ./lazyk8s-run\n", "    # why\r\n    binary: ./lazyk8s-run\r\n\r\nmain:   .\r\n", Rewritten, "name: shop\nruntime:\n  name: go\n    # why\r\n\r\nmain:   .\r\n"},
		"one line":          {"\n  name: go\n  options:\n    binary: ./lazyk8s-run", " {name: go, options: {binary: ./lazyk8s-run}}", Rewritten, "name: shop\nruntime: {name: go}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "Pulumi.yaml", text)
			enable(t, p)
			write(t, p.File, strings.ReplaceAll(read(t, p.File), c.old, c.new))
			expectDisabled(t, p, c.outcome, c.want)
		})
	}
}

func TestMixedLineEndsAreRestored(t *testing.T) {
	const text = "name: shop\nruntime: go\n\ndescription: added on Windows\r\n"
	p := newProject(t, "Pulumi.yaml", text)
	enable(t, p)
	expectDisabled(t, p, Restored, text)
}

func TestRenamedProjectFileIsRestored(t *testing.T) {
	const text = "name: shop\nruntime: go\n"
	p := newProject(t, "Pulumi.yml", text)
	enable(t, p)
	renamed := Project{File: filepath.Join(p.ProgramDir, "Pulumi.yaml"), ProgramDir: p.ProgramDir}
	if err := os.Rename(p.File, renamed.File); err != nil {
		t.Fatal(err)
	}
	expectDisabled(t, renamed, Restored, text)
}

func TestProjectsThatShareAProgram(t *testing.T) {
	text := func(name string) string {
		return "name: " + name + "\nruntime:\n  name: go\n  options:\n    buildTarget: bin/" + name + "\n"
	}
	dev, prod := newProject(t, "Pulumi.yaml", text("dev")), newProject(t, "Pulumi.yaml", text("prod"))
	dev.ProgramDir = prod.ProgramDir
	enable(t, dev)
	enable(t, prod)
	for _, want := range []Outcome{Restored, NotEnabled} {
		if outcome, err := dev.Disable(t.Context()); outcome != want || err != nil || read(t, dev.File) != text("dev") {
			t.Errorf("got outcome %d, %v and %q", outcome, err, read(t, dev.File))
		}
		if files, _ := os.ReadDir(prod.ProgramDir); len(files) != 4 {
			t.Errorf("the other project still runs the scripts, but its folder has %v", files)
		}
	}
	expectDisabled(t, prod, Restored, text("prod"))
}

func TestRefusalsChangeNothing(t *testing.T) {
	for text, want := range map[string]string{
		"name: a\nruntime: {name: go, options: {binary: bin/a}}": "Pulumi.yaml:2: the project already runs a prebuilt binary",
		"name: &n go\nruntime: *n\n":                             "Pulumi.yaml:2: the runtime setting has a form",
		"name: a\nruntime: >-\n  go\n":                           "Pulumi.yaml:2: the runtime setting has a form",
		"\xff\xfen\x00":                                          "save it as UTF-8",
		"":                                                       "has no runtime setting",
	} {
		p := newProject(t, "Pulumi.yaml", text)
		err := p.Enable(t.Context())
		if files, _ := os.ReadDir(p.ProgramDir); err == nil || !strings.Contains(err.Error(), want) || read(t, p.File) != text || len(files) != 1 {
			t.Errorf("%q: got %v and the files %v, want %q", text, err, files, want)
		}
	}

	p := newProject(t, "Pulumi.yaml", "name: a\nruntime: go\n")
	write(t, p.script(""), "mine")
	_, disableErr := p.Disable(t.Context())
	if err := p.Enable(t.Context()); err == nil || disableErr == nil || read(t, p.script("")) != "mine" {
		t.Errorf("a user's file was not left alone: %v, %v", err, disableErr)
	}
}

func TestAttributesAreAddedAndRestored(t *testing.T) {
	const text = "name: shop\nruntime: go\n"
	for _, own := range []string{"* text=auto\n", "* text=auto", "*.png binary\r\n* eol=crlf\r\n"} {
		p := newProject(t, "Pulumi.yaml", text)
		path := filepath.Join(p.ProgramDir, AttributesFile)
		write(t, path, own)
		enable(t, p)
		enable(t, p)
		if got := read(t, path); !strings.HasPrefix(got, own) || strings.Count(got, "\n/lazyk8s-run text eol=lf") != 1 {
			t.Errorf("%q became %q", own, got)
		}
		if _, err := p.Disable(t.Context()); err != nil || read(t, path) != own {
			t.Errorf("%q came back as %q: %v", own, read(t, path), err)
		}
	}
}

func TestPinStaysUntilAnotherIsGiven(t *testing.T) {
	p := newProject(t, "Pulumi.yaml", "name: shop\nruntime: go\n")
	for _, step := range [][2]string{{"", ""}, {"v1.2.3", "v1.2.3"}, {"", "v1.2.3"}, {"../my $(tools)", "../my $(tools)"}} {
		p.Pin = step[0]
		enable(t, p)
		if got := p.Pinned(); got != step[1] || !strings.Contains(read(t, p.script(".cmd")), `"_pin=`+step[1]+`"`) {
			t.Errorf("after %q, the scripts pin %q, want %q", step[0], got, step[1])
		}
	}
	p.Pin = "../it's"
	if err := p.Enable(t.Context()); err == nil || !strings.Contains(err.Error(), "quotation mark") {
		t.Errorf("got %v", err)
	}
}
