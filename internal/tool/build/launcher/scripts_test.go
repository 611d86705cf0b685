//go:build unix

package launcher

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const lazyModule = "github.com/lazyk8s/lazyk8s"

// A machine runs a project's script with the real go command, and logs its calls.
// The checkouts of lazyk8s are tiny ones, whose builder prints a name.
type machine struct {
	t *testing.T
	Project
	root string
	env  []string
}

func newMachine(t *testing.T) *machine {
	root := filepath.Join(t.TempDir(), "a user's files")
	m := &machine{t: t, root: root, Project: Project{File: filepath.Join(root, "repo/infra/Pulumi.yaml"), ProgramDir: filepath.Join(root, "repo/infra")}}
	m.write("repo/go.mod", "module example.com/repo\n\ngo 1.25\n")
	m.write("repo/infra/Pulumi.yaml", "name: a\nruntime: go # $(exit 1) `exit 1`\n")
	m.write("repo/infra/main.go", program("ordinary"))
	m.write("tmp/.keep", "")
	real, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	m.write("bin/go", "#!/bin/sh\necho \"$*\" >>\"$CALLS\"\nexec '"+real+"' \"$@\"\n")
	m.env = []string{
		"PATH=" + m.path("bin") + ":/usr/bin:/bin", "CALLS=" + m.path("calls"), "TMPDIR=" + m.path("tmp"),
		"LAZYK8S_CACHE=" + m.path("cache"), "GOWORK=", "GOPROXY=off",
	}
	return m
}

// program prints its name, and exits as a Pulumi program does that has reported its own error.
func program(name string) string {
	return "package main\n\nimport \"syscall\"\n\nfunc main() {\n\tprintln(\"" + name + "\")\n\tsyscall.Exit(32)\n}\n"
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) write(name, text string) {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o700); err != nil {
		m.t.Fatal(err)
	}
	write(m.t, m.path(name), text)
}

func (m *machine) checkout(name string) {
	m.write(name+"/go.mod", "module "+lazyModule+"\n\ngo 1.25\n")
	m.write(name+"/cmd/lazyk8s-build/main.go", program(name))
}

func (m *machine) install() { m.write("bin/lazyk8s", "#!/bin/sh\necho \"PATH $*\"\nexit 32\n") }

func (m *machine) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = m.ProgramDir
	cmd.Env = append(cmd.Environ(), m.env...)
	return cmd
}

// expect runs the script, and returns the go commands that it ran. In want, "..." stands for any text.
func (m *machine) expect(code int, want string) (calls string) {
	m.t.Helper()
	m.write("calls", "")
	cmd := m.command(m.script(""))
	out, err := cmd.CombinedOutput()
	start, end, isPattern := strings.Cut(want, "...")
	matches := string(out) == want || isPattern && strings.HasPrefix(string(out), start) && strings.HasSuffix(string(out), end)
	if !matches || cmd.ProcessState.ExitCode() != code {
		m.t.Errorf("got %q and %v, want %q and exit code %d", out, err, want, code)
	}
	return read(m.t, m.path("calls"))
}

func (m *machine) expectKept(want string) {
	m.t.Helper()
	if calls := m.expect(32, want); calls != "" {
		m.t.Errorf("nothing had changed, but the script ran go:\n%s", calls)
	}
}

func (m *machine) git(args ...string) {
	m.t.Helper()
	cmd := m.command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (m *machine) commit(name string) {
	m.t.Helper()
	m.git("init", m.path(name))
	m.git("-C", m.path(name), "add", ".")
	m.git("-C", m.path(name), "commit", "-m", "All")
}

func (m *machine) expectClearedUp() {
	m.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if files, _ := os.ReadDir(m.path("tmp")); len(files) == 1 {
			return
		} else if time.Now().After(deadline) {
			m.t.Fatalf("the script left %v", files)
		}
	}
}

const ordinary = "lazyk8s is not installed, so this is an ordinary build. For a faster one, put the lazyk8s command on your PATH.\n"

func TestScriptPrefersGoModThenItsPinThenPath(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	enable(t, m.Project)
	m.expect(32, ordinary+"ordinary\n")
	m.install()
	m.expectKept("PATH build --run\n")

	m.Pin = "../../$(pinned)"
	enable(t, m.Project)
	m.expect(32, "lazyk8s: the version that this project pins is not used...PATH build --run\n")
	m.checkout("$(pinned)")
	m.expect(32, "$(pinned)\n")
	m.expectKept("$(pinned)\n")

	m.checkout("required")
	m.write("repo/go.mod", "module example.com/repo\n\ngo 1.25\n\nrequire "+lazyModule+" v0.0.0\n\nreplace "+lazyModule+" => ../required\n")
	m.expect(32, "required\n")
	m.expectKept("required\n")

	// Only the checkout's own go.mod can supply this import.
	m.write("required/go.mod", "module "+lazyModule+"\n\ngo 1.25\n\nrequire example.com/extra v0.0.0\n\nreplace example.com/extra => ./extra\n")
	m.write("required/extra/go.mod", "module example.com/extra\n\ngo 1.25\n")
	m.write("required/extra/extra.go", "package extra\n\nfunc init() { print(\"extra \") }\n")
	m.write("required/cmd/lazyk8s-build/extra.go", "package main\n\nimport _ \"example.com/extra\"\n")
	m.expect(32, "extra required\n")
	m.expectKept("extra required\n")

	m.checkout("workspace")
	m.write("go.work", "go 1.25\n\nuse ./repo\n\nreplace "+lazyModule+" => ./workspace\n")
	m.expect(32, "workspace\n")
	m.write("workspace/cmd/lazyk8s-build/main.go", program("edited"))
	m.expect(32, "edited\n")

	// So it is with a release that has no builder, and with a vendor folder.
	if err := os.RemoveAll(m.path("workspace/cmd")); err != nil {
		t.Fatal(err)
	}
	m.expect(32, "$(pinned)\n")
	m.expectClearedUp()
}

func TestScriptFetchesItsVersionFromGit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.install()
	m.checkout("released")
	m.commit("released")
	m.git("-C", m.path("released"), "tag", "v0.1.0")
	m.env = append(m.env, "GOMODCACHE="+m.path("modules"), "GOPRIVATE="+lazyModule, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+m.path("released")+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+lazyModule)
	t.Cleanup(func() { _ = m.command("chmod", "-R", "u+w", m.path("modules")).Run() }) // or removing the folder fails
	m.Pin = "v0.1.0"
	enable(t, m.Project)
	before := read(t, m.path("repo/go.mod"))
	m.expect(32, "released\n")
	m.expectKept("released\n")
	if after := read(t, m.path("repo/go.mod")); after != before {
		t.Errorf("go.mod became:\n%s", after)
	}
	m.expectClearedUp()
}

func TestScriptRepairsItsCacheOrDoesWithout(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.checkout("pinned")
	m.Pin = "../../pinned"
	enable(t, m.Project)
	m.expect(32, "pinned\n")
	files, _ := filepath.Glob(m.path("cache/launchers/*"))
	if len(files) != 3 {
		t.Fatalf("the cache has %v", files)
	}
	for _, file := range files {
		if err := os.Truncate(file, 20); err != nil {
			t.Fatal(err)
		}
		m.expect(32, "pinned\n")
		m.expectKept("pinned\n")
	}
	m.env = append(m.env, "LAZYK8S_CACHE="+m.path("repo/go.mod/cache"))
	m.expect(32, "pinned\n")
	m.expectClearedUp()
}

func TestScriptRunsInACheckoutWithAutoCRLF(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.install()
	enable(t, m.Project)
	m.commit("repo")
	m.git("clone", "--config", "core.autocrlf=true", m.path("repo"), m.path("clone"))
	m.Project = Project{File: m.path("clone/infra/Pulumi.yaml"), ProgramDir: m.path("clone/infra")}
	if !strings.Contains(read(t, m.File), "\r\n") {
		t.Fatal("git converted nothing")
	}
	m.expect(32, "PATH build --run\n")
	if outcome, err := m.Disable(t.Context()); outcome != Restored || err != nil {
		t.Errorf("got outcome %d and %v", outcome, err)
	}
	if files, _ := os.ReadDir(m.ProgramDir); len(files) != 2 {
		t.Errorf("the folder still has %v", files)
	}
	m.expectClearedUp()
}

func TestOrdinaryBuildShowsCompileErrors(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	enable(t, m.Project)
	m.write("repo/infra/broken.go", "package main\n\nvar _ = missing\n")
	m.expect(1, ordinary+"...broken.go:3:9: undefined: missing\n")
	m.expectClearedUp()
}

// Pulumi interrupts only the process that it started.
func TestInterrupt(t *testing.T) {
	const waits = `package main

import ("os"; "os/signal")

func main() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	os.Stdout.WriteString("waiting\n")
	<-interrupts
	os.Exit(7)
}`
	for name, c := range map[string]struct {
		file, text string
		code       int
	}{
		"the program": {"repo/infra/main.go", waits, 7},
		"the build":   {"bin/go", "#!/bin/sh\nsleep 1\necho waiting\nexec sleep 3600\n", 130},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			enable(t, m.Project)
			m.write(c.file, c.text)
			cmd := m.command(m.script(""))
			stdout, err := cmd.StdoutPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			// The pipe ends only when no process is left that holds it.
			for lines := bufio.NewScanner(stdout); lines.Scan(); {
				if err := cmd.Process.Signal(syscall.SIGINT); err != nil {
					t.Error(err)
				}
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != c.code {
				t.Errorf("got %v, want exit code %d", err, c.code)
			}
			m.expectClearedUp()
		})
	}
}
