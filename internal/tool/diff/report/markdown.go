package report

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
)

const (
	// maxMarkdown keeps a report below the 65,536 characters of a comment on GitHub, with room for a job's own text.
	maxMarkdown = 60_000
	// maxOpenLines is the length up to which an object's details start unfolded.
	maxOpenLines = 30
	// maxSections is about as many as fit when each is cut to a line.
	maxSections = 400
	// minBlock is the size below which a code block is not cut.
	minBlock = 200
)

// Markdown returns the report for a comment on a pull request. All text that comes from the program is inside code blocks or code
// elements, where it cannot format, link or mention anything. A report that would be too long loses the ends of its longest parts.
func (r *Report) Markdown() string {
	// If there are too many steps to give each a section, they are only listed.
	steps := 0
	for _, s := range r.Stacks {
		steps += len(s.Steps)
	}
	for _, sections := range slices.Compact([]bool{steps <= maxSections, false}) {
		for limit := maxMarkdown; limit >= minBlock; limit /= 2 {
			if text := r.markdown(limit, sections); len(text) <= maxMarkdown {
				return text
			}
		}
	}
	var lines []string
	for _, s := range r.byDanger() {
		lines = append(lines, s.title()+": "+s.counts()+".")
	}
	return heading + "\n" + codeBlock("text", lines, maxMarkdown)
}

const heading = "### Kubernetes objects\n"

// markdown cuts each code block at limit bytes.
func (r *Report) markdown(limit int, sections bool) string {
	blocks := []string{heading}
	block := func(title string, texts []string) {
		if len(texts) > 0 {
			blocks = append(blocks, "**"+title+"**\n", codeBlock("text", wrapped(texts), limit))
		}
	}
	for _, s := range r.byDanger() {
		blocks = append(blocks, fmt.Sprintf("<p><b>%s</b>, compared with %s: %s.</p>\n", code(s.title()), code(r.Base), s.counts()))
		if s.Failure != "" {
			block("Error", []string{s.Failure})
		}
		if len(s.Steps) > 0 && slices.Contains([]plan.Op{plan.Refused, plan.Delete, plan.Replace}, s.Steps[0].Op) {
			blocks = append(blocks, "> [!CAUTION]\n> Deploying this "+dangers[s.Steps[0].Op]+".\n")
		}
		var listed []string
		for _, step := range s.Steps {
			if sections {
				blocks = append(blocks, step.section(limit)...)
			} else {
				listed = append(listed, step.heading())
			}
		}
		if listed != nil {
			blocks = append(blocks, codeBlock("diff", listed, limit))
		}
		if len(s.Advice) > 0 { // its code must not be wrapped
			blocks = append(blocks, "**Fix**\n", codeBlock("text", strings.Split(strings.Join(s.advice(), "\n\n"), "\n"), limit))
		}
		block("Warnings", s.Warnings)
		block("Not compared", s.gaps())
		block("Notes", s.Notes)
	}
	block("Notes", r.Notes)
	return strings.Join(blocks, "\n")
}

var dangers = map[plan.Op]string{plan.Refused: "fails", plan.Delete: "deletes objects", plan.Replace: "replaces objects"}

func (s Step) section(limit int) []string {
	summary, lines := fmt.Sprintf("<b>%s</b> %s", s.outcome(), code(s.Title)), s.details()
	if len(lines) == 0 {
		return []string{"<p>" + summary + "</p>\n"}
	}
	tag := "<details>"
	if s.Op != plan.Create && len(lines) <= maxOpenLines {
		tag = "<details open>"
	}
	return []string{tag + "<summary>" + summary + "</summary>\n", codeBlock("diff", lines, limit), "</details>\n"}
}

// wrapped puts each sentence on a line of its own, since a code block does not wrap.
func wrapped(messages []string) []string {
	return strings.Split(strings.ReplaceAll(strings.Join(messages, "\n\n"), ". ", ".\n"), "\n")
}

// code returns an HTML element. Markdown is not read in a line that starts with a block's tag, such as <p>.
func code(text string) string { return "<code>" + html.EscapeString(terminal.Line(text)) + "</code>" }

// codeBlock returns as many of the lines as fit in limit bytes, in a fence that none of them can close.
func codeBlock(language string, lines []string, limit int) string {
	var kept []string
	size := 0
	for i, line := range lines {
		line = terminal.Line(line)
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
