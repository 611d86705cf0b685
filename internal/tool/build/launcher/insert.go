package launcher

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const byteOrderMark = "\uFEFF"

// insertOption returns the text with the binary option added and every other byte as it was.
// The option buildTarget gives way to it, since Pulumi refuses the two together. The caller checks the result.
func (f projectFile) insertOption() string {
	word := func(text string) string {
		if f.isJSON() {
			return strconv.Quote(text)
		}
		return text
	}
	binary := word("binary") + ": " + word(option)
	flowOptions := word("options") + ": {" + binary + "}"
	root, runtime, options := f.get(), f.get("runtime"), f.get("runtime", "options")
	line := func(column int, text string) string { return f.lineBreak() + strings.Repeat(" ", column-1) + text }
	blockOptions := func(column int) string { return line(column, "options:") + line(2*column-root.Column, binary) }

	switch {
	case runtime.Kind == yaml.ScalarNode && isFlow(root):
		name := f.text[f.start(runtime):f.end(runtime)]
		return f.splice(f.start(runtime), f.end(runtime), "{"+word("name")+": "+name+", "+flowOptions+"}")
	case runtime.Kind == yaml.ScalarNode:
		column, colon := root.Column+2, f.end(root.Content[indexOf(root, "runtime")])
		rest := f.text[f.start(runtime):f.lineEnd(runtime)]
		return f.splice(colon, f.lineEnd(runtime), ":"+line(column, "name: "+rest)+blockOptions(column))
	case options == nil && isFlow(runtime):
		return f.prepend(runtime, flowOptions)
	case options == nil && f.get("runtime", "name") != nil:
		end := f.lineEnd(f.get("runtime", "name"))
		return f.splice(end, end, blockOptions(runtime.Column))
	case options == nil:
		return f.text
	case options.Kind == yaml.ScalarNode: // "options:" with nothing after it
		end := f.lineEnd(options)
		return f.splice(end, end, line(2*runtime.Column-root.Column, binary))
	case indexOf(options, "buildTarget") >= 0:
		i := indexOf(options, "buildTarget")
		return f.splice(f.start(options.Content[i]), f.end(options.Content[i+1]), binary)
	case isFlow(options):
		return f.prepend(options, binary)
	default:
		return f.splice(f.start(options), f.start(options), binary+line(options.Column, ""))
	}
}

// prepend adds a first entry to a mapping in braces.
func (f projectFile) prepend(mapping *yaml.Node, entry string) string {
	if len(mapping.Content) == 0 {
		return f.splice(f.start(mapping)+1, f.start(mapping)+1, entry)
	}
	first := f.start(mapping.Content[0])
	return f.splice(first, first, entry+", ")
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func (f projectFile) splice(from, to int, text string) string {
	return f.text[:from] + text + f.text[to:]
}

// lineBreak returns the one that ends the runtime's line, since a file may mix the two.
func (f projectFile) lineBreak() string {
	rest := f.text[f.lineEnd(f.get("runtime")):]
	if strings.HasPrefix(rest, "\r\n") || rest == "" && strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// start returns a node's offset. The library counts columns in characters, after any byte-order mark.
func (f projectFile) start(node *yaml.Node) int {
	line, column := 1, 1
	for offset, character := range f.text {
		switch {
		case offset == 0 && string(character) == byteOrderMark:
		case line == node.Line && column == node.Column:
			return offset
		case character == '\n':
			line, column = line+1, 1
		default:
			column++
		}
	}
	return len(f.text)
}

// end returns the offset after a scalar that stands on one line.
func (f projectFile) end(scalar *yaml.Node) int {
	start := f.start(scalar)
	if quoted, err := strconv.QuotedPrefix(f.text[start:]); err == nil && scalar.Style == yaml.DoubleQuotedStyle {
		return start + len(quoted)
	}
	if scalar.Style == yaml.SingleQuotedStyle {
		start += len(`''`)
	}
	return min(start+len(scalar.Value), len(f.text))
}

func (f projectFile) lineEnd(node *yaml.Node) int {
	start := f.start(node)
	if length := strings.IndexAny(f.text[start:], "\r\n"); length >= 0 {
		return start + length
	}
	return len(f.text)
}

// A difference is the lines that an edit changed. Its line breaks are LF, since git may convert a file's.
type difference struct{ before, after string }

func differenceOf(before, after string) difference {
	a, b := strings.SplitAfter(withLF(before), "\n"), strings.SplitAfter(withLF(after), "\n")
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return difference{strings.Join(a, ""), strings.Join(b, "")}
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
