package main

import (
	"fmt"
	"slices"
	"strings"
)

// chart draws a panel for each headline metric, with a bar for each cloud program and side.
func (r *results) chart() string {
	const labelWidth, panelWidth, barWidth, barHeight, rowHeight, top = 200, 240, 170, 16, 46, 56
	panels := []metric{coldCPU, coldMemory, editCPU}
	colours, legend := []string{"#9aa4b2", "#1f6feb"}, []string{"Pulumi's build", "lazyk8s build"}
	rows := slices.DeleteFunc(slices.Clone(programs), func(p program) bool {
		_, known := r.get(figure{p.name, plain, done})
		return !known || p.comparesSDKs() || r.cell(p, editCPU) == ""
	})

	var b strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	text := func(x, y int, style, content string) { printf(`<text x="%d" y="%d"%s>%s</text>`, x, y, style, content) }
	bar := func(x, y, width, side int) {
		printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, barHeight, colours[side])
	}
	printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" role="img">`,
		labelWidth+len(panels)*panelWidth, top+len(rows)*rowHeight)
	printf(`<title>CPU time and memory of Pulumi's build and of lazyk8s's; shorter is better</title>`)
	printf(`<rect width="100%%" height="100%%" fill="white"/>`)
	for side, name := range legend {
		bar(labelWidth+side*120, 6, barHeight, side)
		text(labelWidth+side*120+22, 18, "", name)
	}
	for column, panel := range panels {
		x, longest := labelWidth+column*panelWidth, 0.0
		text(x, top-10, ` font-weight="bold"`, heading(panel))
		for _, p := range rows {
			for _, s := range sides {
				value, _ := r.get(figure{p.name, s, panel})
				longest = max(longest, value)
			}
		}
		for line, p := range rows {
			y := top + line*rowHeight
			if column == 0 {
				text(6, y+barHeight+4, "", p.title)
			}
			for i, s := range sides {
				value, _ := r.get(figure{p.name, s, panel})
				width := max(1, int(value/longest*barWidth))
				bar(x, y+i*(barHeight+1), width, i)
				text(x+width+4, y+i*(barHeight+1)+12, "", panel.format(value))
			}
		}
	}
	printf(`</svg>`)
	return b.String()
}
