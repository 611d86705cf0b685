package diff

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

const (
	// maxMarkdown keeps a report below the 65,536 characters of a comment on GitHub, with room for a job's own text.
	maxMarkdown = 60_000
	// maxOpenLines is the length up to which an object's details start unfolded.
	maxOpenLines = 30
)

// Markdown returns the report for a comment on a pull request. All text that comes from the program is inside code blocks or code
// elements, where it cannot format, link or mention anything. A report that would be too long loses the ends of its longest parts.
func (r *Report) Markdown() string {
	for limit := maxMarkdown; limit >= 1; limit /= 2 {
		if text := r.markdown(limit, r.Changes); len(text) <= maxMarkdown {
			return text
		}
	}
	// There are too many objects to give each a section. Those that are lost matter most.
	var names []string
	for _, action := range []Action{Removed, Replaced, Changed, Added} {
		for _, change := range r.Changes {
			if change.Action == action {
				names = append(names, fmt.Sprintf("%s %s (%s)", actionMarks[action], change.Object, action))
			}
		}
	}
	const share = maxMarkdown / 5 // for each of the four blocks
	return r.markdown(share, nil) + "\n" + codeBlock("diff", names, share)
}

// markdown cuts each code block at limit bytes. The warnings are cut last.
func (r *Report) markdown(limit int, changes []Change) string {
	warningLimit := max(limit, maxMarkdown/5)
	blocks := []string{
		"### Kubernetes objects\n",
		fmt.Sprintf("<p>Compared with %s: %s.</p>\n", code(r.Base), r.counts()),
	}
	if len(r.Takeovers) > 0 {
		var lines []string
		for _, t := range r.Takeovers {
			lines = append(lines, t.lines()...)
		}
		blocks = append(blocks, "> [!CAUTION]\n> "+takeoverWarning+"\n", codeBlock("text", lines, warningLimit))
	}
	if len(r.Warnings) > 0 {
		blocks = append(blocks, "**Warnings**\n", codeBlock("text", sentences(r.Warnings), warningLimit))
	}
	for _, change := range changes {
		summary := fmt.Sprintf("<b>%s</b> %s", change.Action, code(change.Object))
		if len(change.Lines) == 0 {
			blocks = append(blocks, "<p>"+summary+"</p>\n")
			continue
		}
		tag := "<details>"
		if change.Action != Added && len(change.Lines) <= maxOpenLines {
			tag = "<details open>"
		}
		blocks = append(blocks, tag+"<summary>"+summary+"</summary>\n", codeBlock("diff", change.Lines, limit), "</details>\n")
	}
	if len(r.Notes) > 0 {
		blocks = append(blocks, "**Notes**\n", codeBlock("text", sentences(r.Notes), warningLimit))
	}
	return strings.Join(blocks, "\n")
}

// sentences puts each sentence on a line of its own, since a code block does not wrap.
func sentences(messages []string) []string {
	return strings.Split(strings.ReplaceAll(strings.Join(messages, "\n\n"), ". ", ".\n"), "\n")
}

// code returns an HTML element. Markdown is not read in a line that starts with a block's tag, such as <p>.
func code(text string) string { return "<code>" + html.EscapeString(printable(text)) + "</code>" }

// codeBlock returns as many of the lines as fit in limit bytes, in a fence that none of them can close.
func codeBlock(language string, lines []string, limit int) string {
	var kept []string
	size := 0
	for i, line := range lines {
		line = printable(line)
		if size += len(line) + 1; size > limit {
			kept = append(kept, fmt.Sprintf("... %d more lines; run lazyk8s diff without --format to see them", len(lines)-i))
			break
		}
		kept = append(kept, line)
	}
	fence := "```"
	for slices.ContainsFunc(kept, func(line string) bool { return strings.Contains(line, fence) }) {
		fence += fence
	}
	return fence + language + "\n" + strings.Join(kept, "\n") + "\n" + fence + "\n"
}
