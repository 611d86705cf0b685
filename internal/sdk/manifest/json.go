package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// jsonParser builds YAML syntax trees from JSON, not all of which the YAML library accepts.
type jsonParser struct {
	tokens  *json.Decoder
	text    string
	offset  int64 // How far lines have been counted.
	line    int
	tooDeep bool
}

func (p *jsonParser) parse() (roots []*yaml.Node, ok bool) {
	p.tokens.UseNumber()
	open := []*yaml.Node{{}}
	for {
		token, err := p.tokens.Token()
		offset := min(max(p.offset, p.tokens.InputOffset()), int64(len(p.text)-1))
		p.line += strings.Count(p.text[p.offset:offset], "\n")
		p.offset = offset
		if err != nil {
			return open[0].Content, errors.Is(err, io.EOF) && len(open) == 1
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			continue
		}
		n, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}, open[len(open)-1]
		parent.Content = append(parent.Content, n)
		switch token := token.(type) {
		case string:
			n.Value, n.Style = token, yaml.DoubleQuotedStyle
		case json.Number:
			n.Value, n.Style, n.Tag = string(token), yaml.TaggedStyle, "!!float"
		case bool:
			n.Value = strconv.FormatBool(token)
		case json.Delim:
			if p.tooDeep = len(open) > MaxDepth; p.tooDeep {
				return nil, false
			}
			n.Kind = yaml.SequenceNode
			if token == '{' {
				n.Kind = yaml.MappingNode
			}
			open = append(open, n)
		}
	}
}
