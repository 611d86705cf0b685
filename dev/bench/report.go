package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tables returns the figures for users, as Markdown: one table for any program, and one that compares the two Kubernetes SDKs.
func (r *results) tables() string {
	others := slices.DeleteFunc(slices.Clone(programs), program.comparesSDKs)
	pairs := slices.DeleteFunc(slices.Clone(programs), func(p program) bool { return !p.comparesSDKs() })
	return "Measured with " + r.Machine + ". Each cell is Pulumi's own build → **lazyk8s's**, and times are CPU unless they say wall.\n" +
		r.table(append(others, floor), freshCPU, coldCPU, coldMemory, editCPU, newTypeCPU, unchangedCPU, testCPU) +
		r.table(pairs, freshCPU, coldCPU, coldMemory, editCPU, unchangedCPU, size, sdkInit, previewFirst, previewEdit, previewUnchanged)
}

// table leaves out the rows and columns that have no slim figure.
func (r *results) table(rows []program, columns ...metric) string {
	columns = slices.DeleteFunc(columns, func(m metric) bool {
		return !slices.ContainsFunc(rows, func(p program) bool { return r.cell(p, m) != "" })
	})
	if len(columns) == 0 {
		return ""
	}
	text := "\n| Program |"
	for _, m := range columns {
		text += " " + heading(m) + " |"
	}
	text += "\n|---|" + strings.Repeat("--:|", len(columns)) + "\n"
	for _, p := range rows {
		var cells []string
		for _, m := range columns {
			cells = append(cells, r.cell(p, m))
		}
		if strings.Join(cells, "") != "" {
			text += "| " + p.title + " | " + strings.Join(cells, " | ") + " |\n"
		}
	}
	return text
}

func heading(m metric) string { return strings.ToUpper(string(m[:1])) + string(m[1:]) }

func (r *results) cell(p program, m metric) (text string) {
	value, known := r.get(figure{p.name, slim, m})
	if !known {
		return ""
	}
	if before, known := r.get(figure{p.name, plain, m}); known {
		text = m.format(before) + " → "
	}
	return text + "**" + m.format(value) + "**"
}

// verdicts returns a line for each budget whose figures are known, and counts the missed and the unknown ones.
func (r *results) verdicts() (text string, missed, unknown int) {
	for _, b := range budgets {
		verdict, isMissed, isKnown := b.judge(r)
		if !isKnown {
			unknown++
			continue
		}
		if text += verdict + "\n"; isMissed {
			missed++
		}
	}
	return text, missed, unknown
}

func writeDocs(dir, tables, chart string) error {
	const start, end = "<!-- bench:start -->\n", "<!-- bench:end -->"
	page := filepath.Join(dir, "performance.md")
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, hasStart := strings.Cut(string(text), start)
	_, after, hasEnd := strings.Cut(rest, end)
	if !hasStart || !hasEnd {
		return fmt.Errorf("%s has lost the comments that mark the tables", page)
	}
	return errors.Join(
		os.WriteFile(page, []byte(before+start+tables+end+after), 0o644),
		os.WriteFile(filepath.Join(dir, "performance.svg"), []byte(chart), 0o644),
	)
}
