package check

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
)

// Formats holds the ways to write a report, by name.
var Formats = map[string]func(io.Writer, *Report) error{
	"text":  writeText,
	"json":  func(w io.Writer, r *Report) error { return writeJSON(w, r) },
	"sarif": func(w io.Writer, r *Report) error { return writeJSON(w, sarif(r)) },
}

func writeText(w io.Writer, r *Report) error {
	var text strings.Builder
	for _, stack := range r.Stacks {
		fmt.Fprintln(&text, terminal.Line(stack.name()))
		for _, line := range stack.report.lines() {
			fmt.Fprintln(&text, "  "+line)
		}
		fmt.Fprintln(&text)
	}
	lines := []string{r.Summary()}
	if r.Stacks == nil {
		lines = r.lines()
	}
	_, err := fmt.Fprintln(w, text.String()+strings.Join(lines, "\n"))
	return err
}

func (r *Report) lines() (lines []string) {
	for _, f := range r.Findings {
		if f.Rule == Failed { // it is all there is, and may be a compiler's output
			return strings.Split(terminal.Text("error: "+f.Message), "\n")
		}
		lines = append(lines, f.String())
	}
	for _, g := range r.Gaps {
		if !g.Counted() {
			lines = append(lines, g.String())
		}
	}
	for _, n := range r.NotChecked {
		lines = append(lines, n.String())
	}
	return append(lines, r.Summary())
}

func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
