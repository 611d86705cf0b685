package migrate

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"slices"
	"strings"
)

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// edited returns the file's text with edits, which must not overlap.
func (s *source) edited(edits []edit) []byte {
	var out []byte
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b edit) int {
		return cmp.Or(a.start-b.start, a.end-b.end)
	}) {
		out = append(append(out, s.text[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, s.text[done:]...)
}

func (s *source) replace(n ast.Node, text string) edit {
	return edit{s.offset(n.Pos()), s.offset(n.End()), text}
}

func (s *source) requalify(uses []use, qualifier string) []edit {
	var edits []edit
	for _, u := range uses {
		if u.qualifier != nil {
			edits = append(edits, s.replace(u.qualifier, qualifier))
		}
	}
	return edits
}

// quote puts importPath in the quotes that i has.
func (i *importSpec) quote(importPath string) string {
	mark := i.Path.Value[:1]
	return mark + importPath + mark
}

// setImport changes an import, and keeps any comment between its name and its path.
func (s *source) setImport(i *importSpec, alias, importPath string) []edit {
	literal := i.quote(importPath)
	switch {
	case i.Name == nil:
		return []edit{s.replace(i.Path, strings.TrimSpace(alias+" "+literal))}
	case alias != "":
		return []edit{s.replace(i.Name, alias), s.replace(i.Path, literal)}
	}
	gap := s.text[s.offset(i.Name.End()):s.offset(i.Path.Pos())]
	return []edit{s.replace(i, strings.TrimLeft(string(gap), " \t")+literal)}
}

// addImport adds an import after i, in the same style.
func (s *source) addImport(i *importSpec, alias, importPath string) edit {
	text := strings.TrimSpace(alias + " " + i.quote(importPath))
	if !i.decl.Lparen.IsValid() {
		text = "import " + text
	}
	end := s.offset(i.End())
	if i.Comment != nil {
		end = s.offset(i.Comment.List[0].Pos())
	}
	before, after := s.restOfLine(end, end)
	rest := strings.TrimSpace(after)
	endsLine := rest == "" || strings.HasPrefix(rest, "//") ||
		strings.HasPrefix(rest, "/*") && strings.Index(rest, "*/") == len(rest)-len("*/")
	if !endsLine || !strings.HasSuffix(after, "\n") {
		return edit{s.offset(i.End()), s.offset(i.End()), "; " + text}
	}
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	lineEnd := after[len(strings.TrimRight(after, "\r\n")):]
	return edit{end + len(after), end + len(after), indent + text + lineEnd}
}

// dropImport removes an import, with its line if nothing else is on it.
func (s *source) dropImport(i *importSpec) edit {
	e := s.replace(i, "")
	if !i.decl.Lparen.IsValid() {
		e = s.replace(i.decl, "")
	}
	before, after := s.restOfLine(e.start, e.end)
	if strings.TrimSpace(before+after) == "" {
		return edit{start: e.start - len(before), end: e.end + len(after)}
	}
	e.end += len(after) - len(strings.TrimLeft(after, " \t;"))
	return e
}

// restOfLine returns what precedes start on its line, and what follows end up to and with the line end.
func (s *source) restOfLine(start, end int) (before, after string) {
	before = string(s.text[bytes.LastIndexByte(s.text[:start], '\n')+1 : start])
	if n := bytes.IndexByte(s.text[end:], '\n'); n >= 0 {
		return before, string(s.text[end : end+n+1])
	}
	return before, string(s.text[end:])
}

// keepFormatted runs gofmt on text if the file's old text was as gofmt leaves it, but for line ends
// and a byte order mark. That sorts the imports and realigns comments.
func keepFormatted(old, text []byte) ([]byte, error) {
	gofmt := func(text []byte) ([]byte, error) {
		body := bytes.TrimPrefix(text, []byte("\ufeff"))
		formatted, err := format.Source(withLF(body))
		return slices.Concat(text[:len(text)-len(body)], withLineEndsOf(old, formatted)), err
	}
	if formatted, _ := gofmt(old); !bytes.Equal(formatted, old) {
		return text, nil
	}
	return gofmt(text)
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// withLineEndsOf gives text CRLF line ends if most lines of model have them.
func withLineEndsOf(model, text []byte) []byte {
	if 2*bytes.Count(model, []byte("\r\n")) <= bytes.Count(model, []byte("\n")) {
		return text
	}
	return bytes.ReplaceAll(withLF(text), []byte("\n"), []byte("\r\n"))
}
