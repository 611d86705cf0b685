package migrate

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

// changes returns the files that the plan changes so far.
func (p *Plan) changes() []*change {
	var changes []*change
	for _, m := range p.modules {
		for _, f := range m.files {
			if f.changed() {
				changes = append(changes, &change{f.path, f.old.text, f.new.text})
			}
		}
		changes = append(changes, m.goMod, m.goSum)
	}
	if p.work != nil {
		changes = append(changes, p.work.file)
	}
	return slices.DeleteFunc(changes, func(c *change) bool { return !c.changed() })
}

// Files returns the number of files that the plan changes, go.mod and go.sum included.
func (p *Plan) Files() int { return len(p.changes()) }

// Diff returns the changes as a unified diff, with paths from Options.Dir. It leaves out the checksums in go.sum.
func (p *Plan) Diff() string {
	var diff strings.Builder
	for _, c := range p.changes() {
		if name := filepath.ToSlash(p.rel(c.path)); filepath.Base(c.path) != "go.sum" {
			diff.WriteString(udiff.Unified("a/"+name, "b/"+name, string(c.old), string(c.new)))
		}
	}
	return diff.String()
}

// Apply writes all of the changes or none. It refuses if the plan is blocked, or a file has changed since Prepare read it.
func (p *Plan) Apply(ctx context.Context) error {
	if p.Blocked != nil {
		return p.Blocked
	}
	var writes []atomicfs.Change
	for _, c := range p.changes() {
		now, err := readChange(c.path)
		if err != nil {
			return err
		}
		if !bytes.Equal(now.old, c.old) {
			return fmt.Errorf("%s was edited while the migration ran. Run the command again", p.display(c.path))
		}
		writes = append(writes, atomicfs.Change{Path: c.path, Data: c.new})
	}
	if err := atomicfs.Apply(ctx, writes); err != nil {
		return err
	}
	for _, m := range p.modules {
		for _, f := range m.files {
			for i, finding := range p.Findings {
				if f.changed() && finding.File == f.old.name {
					p.Findings[i].Line = moveLine(f.old, f.new, finding.Line)
				}
			}
		}
	}
	p.sortFindings()
	return nil
}

// moveLine returns where a line of one version of a file is in the other. Rewriting adds, drops and reorders only imports.
func moveLine(from, to *source, line int) int {
	if from == to {
		return line
	}
	for _, old := range from.imports {
		if from.line(old.Pos()) != line {
			continue
		}
		for _, i := range to.imports {
			if i.path == old.path && i.alias() == old.alias() {
				return to.line(i.Pos())
			}
		}
	}
	return line + to.lines.LineCount() - from.lines.LineCount()
}
