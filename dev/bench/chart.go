package main

import (
	"fmt"
	"strings"
)

// chart draws a panel for each headline metric, with a bar for each program and side.
func (r results) chart() string {
	const labelWidth, panelWidth, barWidth, barHeight, rowHeight, top = 70, 270, 190, 16, 63, 56
	panels := []row{{coldCPU, "%.1f s"}, {editCPU, "%.1f s"}, {binarySize, "%.0f MB"}}
	colours := []string{"#9aa4b2", "#8fb7f5", "#1f6feb"}

	var b strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	text := func(x, y int, style, content string) { printf(`<text x="%d" y="%d"%s>%s</text>`, x, y, style, content) }
	bar := func(x, y, width, side int) {
		printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, barHeight, colours[side])
	}
	printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" role="img">`,
		labelWidth+len(panels)*panelWidth, top+len(r.Programs)*rowHeight)
	printf(`<title>Build cost of the official SDK and of lazyk8s; shorter is better</title>`)
	printf(`<rect width="100%%" height="100%%" fill="white"/>`)
	for side, name := range sides {
		bar(labelWidth+side*120, 6, barHeight, side)
		text(labelWidth+side*120+22, 18, "", string(name))
	}
	for column, panel := range panels {
		x, longest := labelWidth+column*panelWidth, 0.0
		text(x, top-10, ` font-weight="bold"`, string(panel.metric))
		for _, program := range r.Programs {
			value, _ := r.get(program, official, panel.metric)
			longest = max(longest, value)
		}
		for line, program := range r.Programs {
			y := top + line*rowHeight
			if column == 0 {
				text(6, y+barHeight+12, "", program)
			}
			for i, s := range sides {
				value, _ := r.get(program, s, panel.metric)
				width := max(1, int(value/longest*barWidth))
				bar(x, y+i*(barHeight+1), width, i)
				text(x+width+4, y+i*(barHeight+1)+12, "", fmt.Sprintf(panel.format, value))
			}
		}
	}
	printf(`</svg>`)
	return b.String()
}
