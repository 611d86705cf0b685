package slim

import (
	"bytes"
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
)

// An edit puts one line of text in place of a span, and as many line breaks as the span had.
type edit struct {
	from, to token.Pos
	text     string
}

// rewrite returns a file without what is dropped.
func (p *generatedPackage) rewrite(f *generatedFile) []byte {
	var edits []edit
	previous := f.syntax.Name.End()
	for _, d := range f.declarations {
		switch {
		case d == p.table:
			edits = append(edits, p.tableEdits()...)
		case d.kept == dropped:
			// The span takes in the comments above, since //go:noinline may not stand alone.
			edits = append(edits, edit{from: previous, to: d.syntax.End()})
		case d.kept == shape && d.asInterface() != nil:
			// The method keeps a value of another type from compiling in this one's place.
			list := d.asInterface().Methods
			edits = append(edits, edit{list.Opening + 1, list.Closing, "pulumi.Input; is" + d.spec.Name.Name + "()"})
		case d.kept == shape && len(d.methods) > 0:
			list := d.asStruct().Fields
			edits = append(edits, edit{from: list.List[0].End(), to: list.Closing})
		}
		previous = d.syntax.End()
	}
	return f.apply(append(edits, f.importEdits(f.apply(edits))...))
}

func (p *generatedPackage) tableEdits() (edits []edit) {
	// An element goes with the comma that gofmt puts after it.
	remove := func(element ast.Node) { edits = append(edits, edit{from: element.Pos(), to: element.End() + 1}) }
	for _, entry := range p.entries("Outputs") {
		if p.byName[firstName(entry.Type)].kept != whole {
			remove(entry)
		}
	}
	for _, entry := range p.entries("Inputs") {
		if d := p.byName[firstName(field(entry, "Interface"))]; d != nil && d.kept != whole {
			remove(entry)
		}
	}
	// A dropped kind keeps its place, because constructors find their kind by its index.
	for _, k := range p.kinds {
		for _, element := range k.entry.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && !k.kept {
				switch firstName(pair.Key) {
				case "Args":
					edits = append(edits, edit{pair.Value.Pos(), pair.Value.End(), "(*impl.NoState)(nil)"})
				case "Plain", "Rules":
					remove(pair)
				}
			}
		}
	}
	return edits
}

// importEdits gives a blank name to each import that the slim text no longer uses.
// The package stays linked, so its kinds are registered as before.
func (f *generatedFile) importEdits(slim []byte) (edits []edit) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(slim)), slim, nil, 0)
	qualifiers := map[string]bool{}
	for previous, done := "", false; !done; {
		_, kind, text := tokens.Scan()
		if kind == token.PERIOD {
			qualifiers[previous] = true
		}
		previous, done = text, kind == token.EOF
	}
	for _, spec := range f.syntax.Imports {
		if _, name := importOf(spec, f.packageNames); !qualifiers[name] {
			edits = append(edits, edit{spec.Pos(), spec.Path.Pos(), "_ "})
		}
	}
	return edits
}

func (f *generatedFile) apply(edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return int(a.from - b.from) })
	var text []byte
	done := 0
	for _, e := range edits {
		from, to := f.positions.Offset(e.from), f.positions.Offset(e.to)
		text = append(append(text, f.text[done:from]...), e.text...)
		text = append(text, bytes.Repeat([]byte{'\n'}, bytes.Count(f.text[from:to], []byte{'\n'}))...)
		done = to
	}
	return append(text, f.text[done:]...)
}
