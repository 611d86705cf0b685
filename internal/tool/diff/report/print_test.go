package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
)

func exampleReport() *Report {
	return &Report{Base: "main (1a2b3c4)", Stacks: []Stack{{Project: "shop", Stack: "prod", Dir: ".", Unchanged: 3, Steps: []Step{
		{Op: plan.Delete, Title: "PersistentVolumeClaim legacy", LosesData: true},
		{Op: plan.Replace, Title: "ConfigMap settings", DeleteFirst: true, Reasons: []string{"A reason."}, Lines: []string{"- data.level: info", "+ data.level: debug"}},
	}}}}
}

func ExampleReport_Text() {
	fmt.Print(exampleReport().Text(false))
	// Output:
	// Project shop, stack prod
	//
	// - PersistentVolumeClaim legacy (removed; CAN LOSE DATA)
	//
	// ± ConfigMap settings (replaced, deleting first)
	//     ! A reason.
	//     - data.level: info
	//     + data.level: debug
	//
	// Compared with main (1a2b3c4): 1 removed, 1 replaced, 3 unchanged; 1 can lose data.
}

func TestMarkdown(t *testing.T) {
	want := strings.ReplaceAll(`### Kubernetes objects

<p><b><code>Project shop, stack prod</code></b>, compared with <code>main (1a2b3c4)</code>: 1 removed, 1 replaced, 3 unchanged; 1 can lose data.</p>

> [!CAUTION]
> Deploying this deletes objects.

<p><b>removed; CAN LOSE DATA</b> <code>PersistentVolumeClaim legacy</code></p>

<details open><summary><b>replaced, deleting first</b> <code>ConfigMap settings</code></summary>

'''diff
! A reason.
- data.level: info
+ data.level: debug
'''

</details>
`, "'", "`")
	if got := exampleReport().Markdown(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "\n\n```\n````\n</code></details><img src=x> @MARK **MARK** \x1b[2J\r\u202e"
	texts := []string{text}
	stack := Stack{
		Project: text, Stack: text, Dir: text, Failure: text, Warnings: texts, Notes: texts, Gaps: []Gap{{Position: text, Message: text}},
		Steps:  []Step{{Op: plan.Update, Title: text, Reasons: texts, Lines: []string{"+ " + text}}, {Op: plan.Delete, Title: text}},
		Advice: []Advice{{text, text, text, texts}},
	}
	report := &Report{Base: text, Stacks: []Stack{stack, stack}, Notes: texts}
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
			outside := line
			if strings.HasPrefix(line, "<p>") || strings.HasPrefix(line, "<details") {
				outside = regexp.MustCompile("<code>[^<]*</code>").ReplaceAllString(line, "")
			}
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
	for _, size := range [][2]int{{1, 1}, {1, 100}, {1, 5000}, {6, 500}, {2000, 1}} {
		stacks, objects := size[0], size[1]
		stack := Stack{Steps: []Step{{Op: plan.Update, Title: "Service web", Lines: []string{"+ short"}}}}
		for i := range objects {
			name := fmt.Sprint("ConfigMap ", i)
			stack.Steps = append(stack.Steps, Step{Op: plan.Create, Title: name, Lines: slices.Repeat([]string{"+ key: value"}, 100_000/objects/stacks)})
			stack.Notes, stack.Warnings = append(stack.Notes, name), append(stack.Warnings, name)
		}
		report := &Report{Stacks: slices.Repeat([]Stack{stack}, stacks)}
		report.Stacks[stacks-1].Steps = append([]Step{{Op: plan.Delete, Title: "Namespace shop"}}, stack.Steps...)
		got := report.Markdown()
		if len(got) > 65_536 || !strings.Contains(got, "more lines") || !strings.Contains(got, "1 removed") || stacks < 10 && !strings.Contains(got, "Namespace shop") {
			t.Errorf("with %v stacks and objects, the report has %d bytes, or lacks a part:\n%.500s", size, len(got), got)
		}
		if stacks*objects <= 100 && !strings.Contains(got, "+ short") {
			t.Errorf("with %d objects, a short change was cut", objects)
		}
	}
}

func TestAdviceNamesNoStack(t *testing.T) {
	for want, alias := range map[string]engine.Alias{
		`Name: pulumi.String("a\"b"), NoParent: pulumi.Bool(true)`:                                {Name: `a"b`, NoParent: true},
		`Name: pulumi.String("production"), Type: pulumi.String("my:index:Old")`:                  {Name: "production", Type: "my:index:Old"},
		`Name: pulumi.String(ctx.Stack() + "-web")} pulumi.Alias{Name: pulumi.String("prod-web")`: {Name: "prod-web"},
		`URN: pulumi.URN("urn:pulumi:" + ctx.Stack() + "::shop::my:App$t:m:K::web")`:              {URN: "urn:pulumi:prod::shop::my:App$t:m:K::web"},
	} {
		advice := adviceOf(plan.Advice{Resource: &engine.Resource{URN: "urn:pulumi:prod::shop::t:m:K::new", Type: "t:m:K", Name: "new"}, Alias: alias})
		if got := strings.Join(advice.Aliases, " "); got != "pulumi.Alias{"+want+"}" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
