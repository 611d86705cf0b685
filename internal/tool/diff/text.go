package diff

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// takeoverWarning explains [Report.Takeovers].
const takeoverWarning = "Pulumi may DELETE these objects, although the program still has them. " +
	"Each one now belongs to a resource with a different URN, because the resource's name, type or parent changed. " +
	"Pulumi would create the new resource and then delete the old one, and both are the same object in the cluster. " +
	"So the update either fails because the object exists, or deletes the object. " +
	"To prevent that, pass the alias shown to the new resource with the option pulumi.Aliases."

var actionMarks = map[Action]string{Added: "+", Changed: "~", Replaced: "±", Removed: "-"}

// The ANSI codes for a line, by its mark.
var colors = map[string]string{"+": "32", "-": "31", "~": "33", "±": "35", "!": "33", "warning": "31"}

// Text returns the report for a terminal.
func (r *Report) Text(color bool) string {
	var out strings.Builder
	line := func(style, text string) {
		if text = printable(text); color && style != "" {
			text = "\x1b[" + style + "m" + text + "\x1b[0m"
		}
		out.WriteString(text + "\n")
	}
	for _, change := range r.Changes {
		mark := actionMarks[change.Action]
		line("1;"+colors[mark], fmt.Sprintf("%s %s (%s)", mark, change.Object, change.Action))
		for _, text := range change.Lines {
			line(colors[text[:1]], "    "+text)
		}
		line("", "")
	}
	for _, note := range r.Notes {
		for i, text := range strings.Split(note, "\n") {
			if i == 0 {
				line("", "note: "+text)
			} else {
				line("", "    "+text)
			}
		}
	}
	// The warnings come last, where a reader of a long report still sees them.
	for _, warning := range r.Warnings {
		line(colors["warning"], "warning: "+warning)
	}
	if len(r.Takeovers) > 0 {
		line("1;"+colors["warning"], "warning: "+takeoverWarning)
	}
	for _, t := range r.Takeovers {
		for _, text := range t.lines() {
			line("", "    "+text)
		}
	}
	line("", fmt.Sprintf("Compared with %s: %s.", r.Base, r.counts()))
	return out.String()
}

func (t Takeover) lines() []string {
	return []string{t.Object, "  old URN: " + t.OldURN, "  new URN: " + t.NewURN, "  alias:   " + t.Alias}
}

func (r *Report) counts() string {
	counts := map[Action]int{}
	for _, change := range r.Changes {
		counts[change.Action]++
	}
	var parts []string
	if !r.Differs() {
		parts = append(parts, "no changes")
	}
	for _, action := range []Action{Added, Changed, Replaced, Removed} {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	parts = append(parts, fmt.Sprintf("%d unchanged", r.Unchanged))
	text := strings.Join(parts, ", ")
	if len(r.Takeovers) > 0 {
		text += fmt.Sprintf("; %d at risk of deletion from a change of URN", len(r.Takeovers))
	}
	return text
}

// printable escapes what could start a new line, or make a terminal or a browser show something else.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
