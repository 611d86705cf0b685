package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// A metric is one row of a program's table.
type metric struct {
	name, format string
	of           func(t, floor *target) float64
	// budgets holds the most that ours may be of the official SDK's, by program.
	budgets map[string]float64
}

func ofRuns(of func(processRun) float64) func(t, _ *target) float64 {
	return func(t, _ *target) float64 { return median(t.runs, of) }
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

var (
	coldCPU = metric{"Cold build, CPU", "%.1f s", func(t, _ *target) float64 { return t.coldCost().cpu.Seconds() },
		map[string]float64{"web": 0.30, "manifest": 0.03, "platform": 0.15}}
	editCPU = metric{"Edit, CPU", "%.1f s", func(t, _ *target) float64 { return medianCost(t.edits).cpu.Seconds() },
		map[string]float64{"web": 0.55, "manifest": 0.30, "platform": 0.40}}
	binarySize = metric{"Binary", "%.1f MB", func(t, _ *target) float64 { return float64(t.bytes) / 1e6 }, nil}

	metrics = []metric{
		coldCPU,
		{"Cold build, wall", "%.1f s", func(t, _ *target) float64 { return t.coldCost().wall.Seconds() }, nil},
		{"Cold build, peak memory", "%.2f GB", func(t, _ *target) float64 { return float64(t.coldCost().peakBytes) / 1e9 },
			map[string]float64{"web": 0.42, "manifest": 0.25}},
		editCPU,
		{"Edit, wall", "%.1f s", func(t, _ *target) float64 { return medianCost(t.edits).wall.Seconds() }, nil},
		binarySize,
		{"Binary, the SDK's share", "%.1f MB", func(t, floor *target) float64 { return float64(t.bytes-floor.bytes) / 1e6 },
			map[string]float64{"web": 0.36, "manifest": 0.04}},
		{"`init`, all packages", "%.1f ms", ofRuns(func(r processRun) float64 { return milliseconds(r.init.all) }), nil},
		{"`init`, the SDK's share", "%.2f ms", ofRuns(func(r processRun) float64 { return milliseconds(r.init.sdk) }),
			map[string]float64{"web": 0.50, "manifest": 0.05}},
		{"`init`, the SDK's share on one core", "%.2f ms", ofRuns(func(r processRun) float64 { return milliseconds(r.initOnOneCore.sdk) }), nil},
		{"`init`, the SDK's allocations", "%.0f", ofRuns(func(r processRun) float64 { return float64(r.initOnOneCore.sdkAllocations) }), nil},
		{"Start to first resource", "%.0f ms", ofRuns(func(r processRun) float64 { return milliseconds(r.firstRequest) }), nil},
	}
)

// report returns the figures as Markdown, and the budgets that they miss.
func (r results) report() (markdown string, missed []string) {
	var b strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&b, format, args...) }
	printf("Measured with %s on %s/%s: %s, %d cores. Builds of web and edits of Pulumi alone are the median of %d, and starts of %d; other builds ran once.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, processor(), runtime.NumCPU(), r.builds, r.runs)
	for _, both := range r.pairs {
		program := both.lazy.program
		printf("\n| **%s** | Pulumi alone | Official | lazyk8s | Ratio | Budget |\n|---|--:|--:|--:|--:|--:|\n", program)
		for _, m := range metrics {
			theirs, ours := m.of(both.official, r.floor), m.of(both.lazy, r.floor)
			budget, derived := "", ""
			if limit, ok := m.budgets[program]; ok {
				if budget = fmt.Sprintf("%.2f", limit); ours/theirs > limit {
					budget += ", **missed**"
					missed = append(missed, program+": "+m.name)
				}
			}
			if both.official.below != nil && strings.HasPrefix(m.name, "Cold") {
				derived = " †"
			}
			printf("| %s | "+m.format+" | "+m.format+"%s | "+m.format+" | %.3f | %s |\n",
				m.name, m.of(r.floor, r.floor), theirs, derived, ours, ours/theirs, budget)
		}
	}

	web := r.pairs[0]
	printf("\nEach cold build of **web**, CPU:")
	for i, theirs := range web.official.colds {
		ours := web.lazy.colds[i].cpu.Seconds()
		printf(" %.1f s of %.1f s (%.3f).", ours, theirs.cpu.Seconds(), ours/theirs.cpu.Seconds())
	}
	printf("\n")
	printf("\n| Rebuilding **web**, wall | Official | lazyk8s |\n|---|--:|--:|\n")
	row := func(name string, theirs, ours []cost) {
		printf("| %s | %.1f s | %.1f s |\n", name, medianCost(theirs).wall.Seconds(), medianCost(ours).wall.Seconds())
	}
	row("After an edit", web.official.edits, web.lazy.edits)
	row("After an edit, with `-ldflags=-w`", web.official.stripped, web.lazy.stripped)
	row("With no edit, into a binary that is kept (`buildTarget`)", web.official.unchanged, web.lazy.unchanged)
	row("With no edit, into a new binary (Pulumi's default)", web.official.relinked, web.lazy.relinked)
	printf("\nLoading `core/v1`, the largest module, on first use takes %.2f ms.\n", median(r.loads, milliseconds))
	return b.String(), missed
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "an unnamed processor"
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
