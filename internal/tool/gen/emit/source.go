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

// source runs one template, adds the imports that its output uses, and formats it.
func (p *plan) source(header string, pkg *goPackage, name string, data any) ([]byte, error) {
	t, err := template.New("").Funcs(speller{pkg}.funcs()).ParseFS(templates, "templates/*.tmpl")
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(header + "\n")
	if err := t.ExecuteTemplate(text, name, data); err != nil {
		return nil, err
	}
	head, body, _ := bytes.Cut(text.Bytes(), []byte(importsMark))
	return format.Source(slices.Concat(head, p.importsOf(body), body))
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

// importsOf returns the import block for the package names that body selects from.
func (p *plan) importsOf(body []byte) []byte {
	used := map[string]bool{}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(body)), body, nil, 0)
	for previous := ""; ; {
		_, kind, text := s.Scan()
		if kind == token.EOF {
			break
		}
		if kind == token.PERIOD && p.imports[previous] != "" {
			used[previous] = true
		}
		previous = text
	}
	if len(used) == 0 {
		return nil
	}
	var standard, others strings.Builder
	for _, alias := range model.Names(used) {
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
