package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
)

// A look is how an operation is printed.
type look struct{ mark, word string }

var looks = map[plan.Op]look{
	plan.Refused: {"!", "refused"}, plan.Delete: {"-", "removed"}, plan.Replace: {"±", "replaced"},
	plan.Forget: {"=", "forgotten"}, plan.Update: {"~", "changed"}, plan.Create: {"+", "added"},
}

const red, yellow = "31", "33"

// colors holds the ANSI code for a line, by its mark.
var colors = map[string]string{"+": "32", "-": red, "~": yellow, "±": "35", "=": "36", "!": red}

// Text returns the report for a terminal. The text of a failure is left to [Report.Err].
func (r *Report) Text(color bool) string {
	if len(r.Stacks) == 1 && r.Stacks[0].failed() {
		return ""
	}
	var out strings.Builder
	line := func(style, text string) {
		if text = terminal.Line(text); color && style != "" {
			text = "\x1b[" + style + "m" + text + "\x1b[0m"
		}
		out.WriteString(text + "\n")
	}
	paragraphs := func(style, label string, texts ...string) {
		for _, text := range texts {
			first, rest, _ := strings.Cut(text, "\n")
			line(style, label+": "+first)
			for text := range strings.Lines(rest) {
				line("", "    "+strings.TrimSuffix(text, "\n"))
			}
		}
	}
	for _, s := range r.byDanger() {
		line("1", s.title())
		line("", "")
		for _, step := range s.Steps {
			line("1;"+colors[looks[step.Op].mark], step.heading())
			for _, text := range step.details() {
				line(colors[text[:1]], "    "+text)
			}
			line("", "")
		}
		paragraphs(yellow, "fix", s.advice()...)
		paragraphs(red, "warning", s.Warnings...)
		paragraphs(yellow, "not compared", s.gaps()...)
		paragraphs("", "note", s.Notes...)
		if len(r.Stacks) == 1 {
			paragraphs("", "note", r.Notes...)
		}
		line("", fmt.Sprintf("Compared with %s: %s.", r.Base, s.counts()))
		if len(r.Stacks) > 1 {
			line("", "")
		}
	}
	if len(r.Stacks) > 1 {
		paragraphs("", "note", r.Notes...)
		for _, s := range r.byDanger() {
			line("", s.title()+": "+s.counts()+".")
		}
	}
	return out.String()
}

// byDanger returns the stacks that failed, and then the others by their most dangerous step.
func (r *Report) byDanger() []Stack {
	rank := func(s Stack) int {
		if s.Failure != "" {
			return -1
		} else if len(s.Steps) == 0 {
			return len(plan.Ops)
		}
		return slices.Index(plan.Ops, s.Steps[0].Op)
	}
	return slices.SortedStableFunc(slices.Values(r.Stacks), func(a, b Stack) int { return rank(a) - rank(b) })
}

// failed reports whether the stack has no plan at all.
func (s Stack) failed() bool { return s.Failure != "" && len(s.Gaps) == 0 }

func (s Stack) title() string {
	title := fmt.Sprintf("Project %s, stack %s", s.Project, s.Stack)
	if s.Dir != "" && s.Dir != "." && s.Dir != s.Project {
		title += " (in " + s.Dir + ")"
	}
	return title
}

// heading returns "± Secret shop/db (replaced, deleting first)".
func (s Step) heading() string {
	return fmt.Sprintf("%s %s (%s)", looks[s.Op].mark, s.Title, s.outcome())
}

func (s Step) outcome() string {
	text := looks[s.Op].word
	if s.Uncertain {
		text = "may be " + text
	}
	if s.DeleteFirst {
		text += ", deleting first"
	} else if s.Op == plan.Replace {
		text += ", creating first"
	}
	if s.LosesData {
		text += "; CAN LOSE DATA"
	}
	return text
}

// details returns the reasons and then the fields, each after a mark.
func (s Step) details() []string {
	var lines []string
	for _, reason := range s.Reasons {
		lines = append(lines, "! "+reason)
	}
	return append(lines, s.Lines...)
}

// String returns the step as a report's text has it.
func (s Step) String() string {
	return strings.Join(append([]string{s.heading()}, s.details()...), "\n    ")
}

func (s Stack) advice() (texts []string) {
	for _, a := range s.Advice {
		who := a.Resource
		if a.Position != "" {
			who += " (" + a.Position + ")"
		}
		texts = append(texts, "To keep the objects, give "+who+" the option pulumi.Aliases, with this in its list:\n"+strings.Join(a.Aliases, ",\n"))
	}
	return texts
}

func (s Stack) gaps() (texts []string) {
	for _, gap := range s.Gaps {
		texts = append(texts, strings.TrimPrefix(gap.Position+": "+gap.Message, ": "))
	}
	return texts
}

func (s Stack) counts() string {
	if s.failed() {
		return "failed"
	}
	counts, losses := map[plan.Op]int{}, 0
	for _, step := range s.Steps {
		if counts[step.Op]++; step.LosesData {
			losses++
		}
	}
	var parts []string
	if !s.Differs() && s.Failure == "" {
		parts = append(parts, "no changes")
	}
	for _, op := range plan.Ops {
		if counts[op] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[op], looks[op].word))
		}
	}
	text := strings.Join(append(parts, fmt.Sprintf("%d unchanged", s.Unchanged)), ", ")
	if s.Ignored > 0 {
		text += fmt.Sprintf(" (%d but for ignored fields)", s.Ignored)
	}
	if losses > 0 {
		text += fmt.Sprintf("; %d can lose data", losses)
	}
	if s.incomplete() || s.Failure != "" {
		text += "; there may be more"
	}
	return text
}
