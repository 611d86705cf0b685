package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/tool/atomicfs"
	"github.com/lazyk8s/lazyk8s/internal/tool/proctree"
)

// Files returns the number of files that the plan changes, go.mod included.
func (p *Plan) Files() int { return len(p.changes) }

// Diff returns the changes as a unified diff, with paths from the module's root.
func (p *Plan) Diff() string {
	var diff strings.Builder
	for _, c := range p.changes {
		diff.WriteString(udiff.Unified("a/"+c.rel, "b/"+c.rel, string(c.old), string(c.new)))
	}
	return diff.String()
}

// Apply writes all of the changes or none. It refuses if a file has changed since Prepare read it.
func (p *Plan) Apply(ctx context.Context) error {
	var changes []atomicfs.Change
	for _, c := range p.changes {
		now, err := readFile(p.abs(c.rel))
		if err != nil {
			return err
		}
		if !bytes.Equal(now, c.old) {
			return fmt.Errorf("%s was edited during the migration; run it again", p.display(c.rel))
		}
		changes = append(changes, atomicfs.Change{Path: p.abs(c.rel), Data: c.new})
	}
	if err := atomicfs.Apply(ctx, changes); err != nil {
		return err
	}
	for _, f := range p.files {
		for i, finding := range p.Findings {
			if f.changed() && finding.File == f.old.name {
				p.Findings[i].Line = f.newLine(finding.Line)
			}
		}
	}
	p.sortFindings()
	return nil
}

// newLine returns where a line is after the rewriting, which adds, drops and reorders only imports.
func (f *goFile) newLine(line int) int {
	for _, old := range f.old.imports {
		if f.old.line(old.Pos()) != line {
			continue
		}
		for _, i := range f.new.imports {
			if i.path == old.path && i.alias() == old.alias() {
				return f.new.line(i.Pos())
			}
		}
	}
	return line + f.new.lines.LineCount() - f.old.lines.LineCount()
}

// errNoSource tells what to do when go.mod cannot name a lazyk8s to download.
var errNoSource = errors.New("this build of lazyk8s has no published version, so go.mod needs a checkout of it: " +
	"run \"lazyk8s migrate --replace PATH\" with the checkout's path")

// CheckSource returns an error that says what to do if the migrated module has nowhere to get lazyk8s from.
func (p *Plan) CheckSource() error {
	if !p.reverse && p.mod.lacksLazySource() {
		return errNoSource
	}
	return nil
}

// Tidy runs "go mod tidy" in the module, which prints to log, and keeps the line ends of go.mod and go.sum.
func (p *Plan) Tidy(ctx context.Context, log io.Writer) error {
	before := map[string][]byte{}
	for _, name := range []string{p.abs("go.mod"), p.abs("go.sum")} {
		if text, err := os.ReadFile(name); err == nil {
			before[name] = text
		}
	}
	cmd := exec.Command("go", "mod", "tidy")
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.root, log, log
	if err := proctree.Run(ctx, cmd); err != nil {
		return fmt.Errorf("\"go mod tidy\" failed (%w); fix the cause, then run it in %s", err, p.root)
	}
	var changes []atomicfs.Change
	for name, old := range before {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		changes = append(changes, atomicfs.Change{Path: name, Data: withLineEndsOf(old, text)})
	}
	return atomicfs.Apply(ctx, changes)
}
