package main

import (
	"fmt"
	"strings"
)

// chart draws a panel for each headline metric, with a pair of bars for each program.
func (r results) chart() string {
	const labelWidth, panelWidth, barWidth, barHeight, rowHeight, top = 70, 270, 190, 16, 46, 56
	panels := []metric{coldCPU, editCPU, binarySize}
	colours := [2]string{"#9aa4b2", "#1f6feb"}

	var b strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	text := func(x, y int, style, content string) { printf(`<text x="%d" y="%d"%s>%s</text>`, x, y, style, content) }
	bar := func(x, y, width, side int) {
		printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, width, barHeight, colours[side])
	}
	printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" role="img">`,
		labelWidth+len(panels)*panelWidth, top+len(r.pairs)*rowHeight)
	printf(`<title>Build cost of the official SDK and of lazyk8s; shorter is better</title>`)
	printf(`<rect width="100%%" height="100%%" fill="white"/>`)
	for side, name := range []string{"Official SDK", "lazyk8s"} {
		bar(labelWidth+side*120, 6, barHeight, side)
		text(labelWidth+side*120+22, 18, "", name)
	}
	for column, m := range panels {
		x, longest := labelWidth+column*panelWidth, 0.0
		text(x, top-10, ` font-weight="bold"`, m.name)
		for _, both := range r.pairs {
			longest = max(longest, m.of(both.official, r.floor), m.of(both.lazy, r.floor))
		}
		for row, both := range r.pairs {
			y := top + row*rowHeight
			if column == 0 {
				text(6, y+barHeight+4, "", both.lazy.program)
			}
			for side, t := range []*target{both.official, both.lazy} {
				value := m.of(t, r.floor)
				width := max(1, int(value/longest*barWidth))
				bar(x, y+side*(barHeight+1), width, side)
				text(x+width+4, y+side*(barHeight+1)+12, "", fmt.Sprintf(m.format, value))
			}
		}
	}
	printf(`</svg>`)
	return b.String()
}
