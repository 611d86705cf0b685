package diff

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func exampleReport() *Report {
	report, err := Compare(
		side(configMap("a", "settings", with("data: {level: info}")), configMap("b", "legacy")),
		side(configMap("renamed", "settings", with("data: {level: debug}")), configMap("c", "flags")), "")
	if err != nil {
		panic(err)
	}
	report.Base, report.Takeovers = "main (1a2b3c4)", nil
	return report
}

func ExampleReport_Text() {
	fmt.Print(exampleReport().Text(false))
	// Output:
	// + ConfigMap flags (added)
	//     + apiVersion: v1
	//     + kind: ConfigMap
	//     + metadata:
	//     +   name: flags
	//
	// - ConfigMap legacy (removed)
	//
	// ~ ConfigMap settings (changed)
	//     - data.level: info
	//     + data.level: debug
	//
	// Compared with main (1a2b3c4): 1 added, 1 changed, 1 removed, 0 unchanged.
}

func TestMarkdown(t *testing.T) {
	report := exampleReport()
	report.Changes = report.Changes[1:]
	want := strings.ReplaceAll(`### Kubernetes objects

<p>Compared with <code>main (1a2b3c4)</code>: 1 changed, 1 removed, 0 unchanged.</p>

<p><b>removed</b> <code>ConfigMap legacy</code></p>

<details open><summary><b>changed</b> <code>ConfigMap settings</code></summary>

'''diff
- data.level: info
+ data.level: debug
'''

</details>
`, "'", "`")
	if got := report.Markdown(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "\n\n```\n````\n</code></details><img src=x> @MARK **MARK** \x1b[2J\r\u202e"
	report := &Report{
		Base: text, Changes: []Change{{Changed, text, []string{"+ " + text}}, {Removed, text, nil}},
		Takeovers: []Takeover{{text, text, text, text}}, Warnings: []string{text}, Notes: []string{text},
	}
	if got := report.Text(false) + report.Markdown(); strings.ContainsAny(got, "\x1b\r\u202e") {
		t.Errorf("control characters are printed: %q", got)
	}
	fence := ""
	for line := range strings.Lines(report.Markdown()) {
		ticks := regexp.MustCompile("^ {0,3}(`{3,})").FindStringSubmatch(line)
		switch {
		case fence == "" && ticks != nil:
			fence = ticks[1]
		case ticks != nil && len(ticks[1]) >= len(fence):
			fence = ""
		case fence == "":
			outside := regexp.MustCompile("^(<p>|<details).*?<code>[^<]*</code>").ReplaceAllString(line, "")
			if strings.Contains(outside, "MARK") || strings.Contains(outside, "<img") {
				t.Errorf("this line is not inert: %q", line)
			}
		}
	}
	if fence != "" {
		t.Error("a code block is left open")
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	for _, objects := range []int{1, 100, 5000} {
		report := &Report{}
		for i := range objects {
			name := fmt.Sprint("ConfigMap ", i)
			report.Changes = append(report.Changes, Change{Added, name, strings.Split(strings.Repeat("+ key: value\n", 100_000/objects), "\n")})
			report.Takeovers = append(report.Takeovers, Takeover{Object: name})
			report.Notes, report.Warnings = append(report.Notes, name), append(report.Warnings, name)
		}
		report.Changes = append(report.Changes, Change{Removed, "Namespace shop", nil}, Change{Changed, "Service web", []string{"+ short"}})
		got := report.Markdown()
		if len(got) > 65_536 || !strings.Contains(got, "more lines") || !strings.Contains(got, "Namespace shop") || !strings.Contains(got, "CAUTION") {
			t.Errorf("with %d objects, the report has %d bytes, or lacks a part:\n%.500s", objects, len(got), got)
		}
		if objects <= 100 && !strings.Contains(got, "+ short") {
			t.Errorf("with %d objects, a short change was cut", objects)
		}
	}
}
