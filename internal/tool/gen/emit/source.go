package emit

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

//go:embed templates/*.tmpl
var templates embed.FS

// importsMark stands where a template wants its imports.
const importsMark = "\x00imports\n"

// pieceSize is how much text is formatted at once. The formatter needs some twenty times the memory
// of its input, and the types of one API version can be a hundred megabytes.
const pieceSize = 64 << 10

// A sourceFile formats a template's output piece by piece.
type sourceFile struct {
	bytes.Buffer
	// head is what stands before the imports, and is nil until the first piece is done.
	head   []byte
	pieces [][]byte
	// selected holds the names that stand before a dot.
	selected map[string]bool
}

// source runs one template, adds the imports that its output uses, and formats it.
func (p *plan) source(header string, pkg *goPackage, name string, data any) ([]byte, error) {
	f := &sourceFile{selected: map[string]bool{}}
	t, err := template.New("").Funcs(speller{pkg}.funcs()).Funcs(template.FuncMap{"between": f.between}).ParseFS(templates, "templates/*.tmpl")
	if err != nil {
		return nil, err
	}
	f.WriteString(header + "\n")
	if err := t.ExecuteTemplate(f, name, data); err != nil {
		return nil, err
	}
	if err := f.flush(); err != nil {
		return nil, err
	}
	head, err := format.Source(slices.Concat(f.head, p.importsOf(f.selected)))
	return slices.Concat(append([][]byte{head}, f.pieces...)...), err
}

// between is called by a template between two declarations that a blank line separates.
func (f *sourceFile) between() (string, error) {
	if f.Len() < pieceSize {
		return "", nil
	}
	return "", f.flush()
}

func (f *sourceFile) flush() error {
	defer f.Reset()
	text := f.Bytes()
	if f.head == nil {
		head, body, _ := bytes.Cut(text, []byte(importsMark))
		f.head, text = bytes.Clone(head), body
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for previous, kind := "", token.ILLEGAL; kind != token.EOF; {
		var literal string
		if _, kind, literal = s.Scan(); kind == token.PERIOD {
			f.selected[previous] = true
		}
		previous = literal
	}
	// As a file of its own, the piece gets the comments and blank lines that it would have in the whole.
	const clause = "package p\n"
	formatted, err := format.Source(slices.Concat([]byte(clause+"\n"), text))
	f.pieces = append(f.pieces, bytes.Clone(bytes.TrimPrefix(formatted, []byte(clause))))
	return err
}

func (s speller) funcs() template.FuncMap {
	return template.FuncMap{
		"package":      func() string { return "package " + s.from.Name + "\n\n" + importsMark },
		"plain":        s.plain,
		"stem":         s.stem,
		"input":        s.input,
		"output":       s.output,
		"comment":      comment,
		"inputComment": s.inputComment,
		"quote":        strconv.Quote,
		"lines":        func(text string) []string { return []string{wrap(text)} },
		"list":         func(items ...any) []any { return items },
	}
}

// importsOf returns the import block for the packages among some names.
func (p *plan) importsOf(names map[string]bool) []byte {
	used := slices.DeleteFunc(model.Names(names), func(name string) bool { return p.imports[name] == "" })
	if len(used) == 0 {
		return nil
	}
	var standard, others strings.Builder
	for _, alias := range used {
		block, importPath := &others, p.imports[alias]
		if alias == importPath {
			block = &standard
		}
		if alias == path.Base(importPath) {
			alias = ""
		}
		fmt.Fprintf(block, "%s %q\n", alias, importPath)
	}
	return fmt.Appendf(nil, "import (\n%s\n%s)\n", &standard, &others)
}

// Tag returns the struct tag of a field of an Args type or a resource.
func (f *field) Tag() string { return tagLiteral("pulumi:" + strconv.Quote(f.Wire)) }

// PlainTag returns the struct tag of a field of a plain type. Omitting zero
// values, rather than empty ones, keeps unset and empty apart.
func (f *field) PlainTag() string {
	name := cmp.Or(f.JSON, f.Wire)
	if !f.Required {
		name += ",omitzero"
	} else if name == "-" {
		name += ","
	}
	return tagLiteral("pulumi:" + strconv.Quote(f.Wire) + " json:" + strconv.Quote(name))
}

func tagLiteral(tag string) string {
	if strconv.CanBackquote(tag) && !strings.ContainsFunc(tag, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return "`" + tag + "`"
	}
	return strconv.Quote(tag)
}
