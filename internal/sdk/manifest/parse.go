package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// parse returns the syntax trees in one document's text. JSON may hold several, one after another.
func (d *decoder) parse(text string) ([]*yaml.Node, error) {
	var jsonErr error
	if rest := strings.TrimSpace(text); strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[") {
		p := jsonParser{tokens: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
		roots, ok := p.parse()
		if ok {
			return roots, nil
		}
		if p.tooDeep {
			return nil, tooDeep(d.at(p.line))
		}
		// It may be YAML in flow style. If it is neither, the quotes tell which was meant.
		if strings.HasPrefix(strings.TrimLeft(rest, "[{ \t\n"), `"`) {
			// The library's own message quotes the text.
			jsonErr = d.at(p.line).errorf("invalid JSON: look for a missing or extra comma, quote or bracket, a bad escape, or a comment")
		}
	}
	roots, err := parseYAML(text)
	switch {
	case err == nil:
		restoreBareTags(text, roots)
		return roots, nil
	case jsonErr != nil:
		return nil, jsonErr
	}
	return nil, d.syntaxError(text, err.Error())
}

func parseYAML(text string) (roots []*yaml.Node, err error) {
	defer func() {
		// The library panics where its own checks of consistency fail.
		if recover() != nil {
			err = errors.New("the parser failed")
		}
	}()
	for stream := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := stream.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		for _, root := range document.Content {
			root.HeadComment, root.FootComment = joinComments(document.HeadComment, root.HeadComment), joinComments(root.FootComment, document.FootComment)
			roots = append(roots, root)
		}
	}
}

// restoreBareTags puts back the tag "!", which makes `! 12` a string and which the library discards.
// It finds them by parsing the text again with that tag renamed.
func restoreBareTags(text string, roots []*yaml.Node) {
	renamed := strings.ReplaceAll(text, "!<!>", "!x")
	for _, blank := range " \t\n" + unicodeBreaks {
		renamed = strings.ReplaceAll(renamed, "!"+string(blank), "!x"+string(blank))
	}
	if renamed == text {
		return
	}
	if twins, err := parseYAML(renamed); err == nil {
		copyBareTags(roots, twins)
	}
}

func copyBareTags(nodes, twins []*yaml.Node) {
	for i, n := range nodes[:min(len(nodes), len(twins))] {
		if twins[i].Tag == "!x" && n.Style&yaml.TaggedStyle == 0 {
			n.Tag, n.Style = "!", n.Style|yaml.TaggedStyle
		}
		copyBareTags(n.Content, twins[i].Content)
	}
}

// syntaxError rewrites a message of the YAML library, so that it gives advice and quotes none of the text.
func (d *decoder) syntaxError(text, message string) error {
	problem, line := strings.TrimPrefix(message, "yaml: "), 1
	if rest, ok := strings.CutPrefix(problem, "line "); ok {
		number, after, _ := strings.Cut(rest, ": ")
		if n, err := strconv.Atoi(number); err == nil {
			problem, line = after, n
		}
	}
	if strings.HasPrefix(problem, "exceeded max depth") {
		return tooDeep(d.at(line))
	}
	// The library names the start of the enclosing block, which can be well above the fault.
	lines := strings.Split(text, "\n")
	line = min(line, len(lines))
	tab := slices.IndexFunc(lines[line-1:], func(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, " -"), "\t") })
	switch {
	case tab == 0 && strings.Contains(problem, "start any token"), tab >= 0 && strings.Contains(problem, "tab character"):
		return d.at(line + tab).errorf("invalid YAML: the line is indented with a tab; use spaces")
	case strings.HasPrefix(problem, "unknown anchor"): // The one message that quotes the text.
		problem = "an alias has no anchor in this document; quote a value that starts with *"
	case strings.Contains(problem, "incompatible YAML"):
		problem = "Kubernetes reads YAML 1.1 only; remove the %YAML line"
	case strings.Contains(problem, "end of stream"):
		problem = "a quote is not closed"
	default:
		problem += "; check the indentation and the quotes"
	}
	return d.at(line).errorf("invalid YAML at or below this line: %s", problem)
}

func tooDeep(at Position) error {
	return at.errorf("the input is nested deeper than the limit of %d levels", MaxDepth)
}
