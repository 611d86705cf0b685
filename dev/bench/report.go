package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type row struct {
	metric metric
	format string
}

var (
	previewRows = []row{{previewFirst, "%.1f s"}, {previewEdit, "%.1f s"}, {previewUnchanged, "%.1f s"}}
	buildRows   = []row{
		{emptyCPU, "%.0f s"}, {emptyWall, "%.0f s"},
		{coldCPU, "%.1f s"}, {coldWall, "%.1f s"}, {coldMemory, "%.2f GB"},
		{editCPU, "%.1f s"}, {editWall, "%.1f s"}, {unchangedCPU, "%.1f s"},
		{binarySize, "%.1f MB"}, {binaryShare, "%.1f MB"}, {initShare, "%.2f ms"}, {firstRequest, "%.0f ms"},
	}
)

// report returns the figures as Markdown, and the budgets that they miss.
func (r results) report() (markdown string, missed []string) {
	markdown = "Measured with " + r.Machine + ".\n" + r.table("A whole `pulumi preview` of **web**, wall", "web", previewRows)
	for _, program := range r.Programs {
		markdown += r.table("Building **"+program+"**", program, buildRows)
	}

	markdown += "\n| Budget | Ratio | Limit | Goal |\n|---|--:|--:|--:|\n"
	for _, b := range budgets {
		ours, measured := r.get(b.program, b.ours, b.metric)
		theirs, _ := r.get(b.program, b.of, b.metric)
		if !measured {
			continue
		}
		name := fmt.Sprintf("%s, %s: %s ÷ %s", b.program, strings.TrimPrefix(string(b.ours), "lazyk8s, "), b.metric, b.of)
		limit, goal := fmt.Sprint(b.limit), ""
		if ours/theirs > b.limit {
			limit, missed = limit+", **missed**", append(missed, name)
		}
		if b.goal > 0 {
			goal = fmt.Sprint(b.goal)
		}
		markdown += fmt.Sprintf("| %s | %.3f | %s | %s |\n", name, ours/theirs, limit, goal)
	}
	return markdown, missed
}

// table leaves out the rows that were not measured for the slim build, and is empty if there are none.
func (r results) table(title, program string, rows []row) (markdown string) {
	for _, row := range rows {
		if _, measured := r.get(program, slim, row.metric); !measured {
			continue
		}
		markdown += "| " + string(row.metric) + " |"
		for _, s := range append([]side{floor}, sides...) {
			if value, measured := r.get(program, s, row.metric); measured {
				markdown += " " + fmt.Sprintf(row.format, value)
			}
			markdown += " |"
		}
		markdown += "\n"
	}
	if markdown == "" {
		return ""
	}
	return fmt.Sprintf("\n| %s | %s | %s | %s | %s |\n|---|--:|--:|--:|--:|\n%s", title, floor, official, plain, slim, markdown)
}

func writeDocs(dir, table, chart string) error {
	const start, end = "<!-- bench:start -->\n", "<!-- bench:end -->"
	page := filepath.Join(dir, "performance.md")
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, hasStart := strings.Cut(string(text), start)
	_, after, hasEnd := strings.Cut(rest, end)
	if !hasStart || !hasEnd {
		return fmt.Errorf("%s has lost the comments that mark the table", page)
	}
	return errors.Join(
		os.WriteFile(page, []byte(before+start+table+end+after), 0o644),
		os.WriteFile(filepath.Join(dir, "performance.svg"), []byte(chart), 0o644),
	)
}
