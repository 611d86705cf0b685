package manifest

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// Syntax says how an object was written: the order of its keys, their lines and their comments.
// Take values from [Object.Fields] only, since the YAML library reads some scalars differently.
type Syntax struct {
	// Node is the object's map, or nil if it cannot be found, as for list items that were merged in with <<.
	Node *yaml.Node
	// LinesBefore turns the line of a node into a line of the source.
	LinesBefore int
	// Above and Below hold the comments around the object that its nodes do not, each line with its #.
	Above, Below string
}

// syntaxKeeper gives the comments between documents to the next object, or to the last one.
type syntaxKeeper struct {
	rest  string // The text that has not been passed yet,
	lines int    // and the number of lines before it.
	above string
	last  *Syntax
}

// pass moves past a document. With no document it moves to the end of the source.
func (k *syntaxKeeper) pass(linesBefore int, document string) {
	if k == nil {
		return
	}
	end := linesBefore + strings.Count(document, "\n")
	for ; k.rest != "" && (k.lines < end || document == ""); k.lines++ {
		var line string
		line, k.rest, _ = strings.Cut(k.rest, "\n")
		if at := strings.IndexByte(line, '#'); at >= 0 && (k.lines < linesBefore || document == "") {
			k.above = joinComments(k.above, line[at:])
		}
	}
	if document == "" && k.last != nil {
		k.last.Below = joinComments(k.last.Below, k.above)
	}
}

func (k *syntaxKeeper) of(n *yaml.Node, linesBefore int) *Syntax {
	if k == nil {
		return nil
	}
	k.last, k.above = &Syntax{Node: n, LinesBefore: linesBefore, Above: k.above}, ""
	return k.last
}

// item returns the syntax of one of a list's items. The list's own comments go to its first and last item.
func (s *Syntax) item(i, count int) *Syntax {
	if s == nil {
		return nil
	}
	item, above, below := &Syntax{LinesBefore: s.LinesBefore}, s.Above, s.Below
	if s.Node != nil {
		list := dereference(s.Node)
		above, below = joinComments(above, list.HeadComment), joinComments(list.FootComment, below)
		for j, n := range list.Content {
			above = joinComments(above, n.HeadComment, n.LineComment, n.FootComment)
			if items := dereference(n).Content; j%2 == 1 && list.Content[j-1].Value == "items" && len(items) == count {
				item.Node = items[i]
			}
		}
	}
	if i == 0 {
		item.Above = above
	}
	if i == count-1 {
		item.Below = below
	}
	return item
}

func joinComments(comments ...string) (all string) {
	for _, comment := range comments {
		if all != "" && comment != "" {
			all += "\n"
		}
		all += comment
	}
	return all
}
