package manifest

import (
	"sort"

	"gopkg.in/yaml.v3"
)

// An Index finds the syntax tree of an object from its [Position], so that a message can
// name the line of a field. It parses only the documents that it is asked about.
type Index struct {
	linesBefore []int
	documents   []string

	parsed  int                // the document that objects belongs to, counted from 1
	objects map[int]*yaml.Node // by line within that document
}

// NewIndex takes what [Decode] took. The index of text that cannot be decoded finds nothing.
func NewIndex(data []byte) *Index {
	x := new(Index)
	if text, err := toText("", data); err == nil {
		for linesBefore, document := range documents(text) {
			x.linesBefore, x.documents = append(x.linesBefore, linesBefore), append(x.documents, document)
		}
	}
	return x
}

// Object returns the object that starts on a line, or nil. Adding linesBefore to a node's line gives its line in the source.
func (x *Index) Object(line int) (n *yaml.Node, linesBefore int) {
	number := sort.SearchInts(x.linesBefore, line)
	if number == 0 {
		return nil, 0
	}
	if number != x.parsed {
		roots, _ := new(decoder).parse(x.documents[number-1])
		x.parsed, x.objects = number, map[int]*yaml.Node{}
		x.add(roots)
	}
	linesBefore = x.linesBefore[number-1]
	return x.objects[line-linesBefore], linesBefore
}

func (x *Index) add(nodes []*yaml.Node) {
	for _, n := range nodes {
		if n.Kind == yaml.SequenceNode {
			x.add(n.Content)
			continue
		}
		x.objects[n.Line] = n
		for i := 0; i+1 < len(n.Content); i += 2 {
			if n.Content[i].Value == "items" && n.Content[i+1].Kind == yaml.SequenceNode {
				x.add(n.Content[i+1].Content)
			}
		}
	}
}
