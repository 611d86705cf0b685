package upstream

import (
	"go/ast"
	"io/fs"
	"regexp"
	"strings"
)

// A Description is what the comments of a Kubernetes struct say.
type Description struct {
	Text string
	// Fields holds the text of each field, by its name in a manifest.
	Fields map[string]string
}

// ReadDescriptions returns the descriptions of the structs in one folder of a Kubernetes module, by name.
// They are Kubernetes' own text, so they are shown to users but never stored in the model.
func ReadDescriptions(files fs.FS, dir string) (map[string]Description, error) {
	pkg, err := parsePackage(files, dir, dir, func(name string) bool {
		return strings.HasPrefix(name, "types") && !strings.Contains(name, "swagger") || name == "group_version.go"
	})
	if err != nil {
		return nil, err
	}
	descriptions := map[string]Description{}
	for name, t := range pkg.types {
		description := Description{Text: prose(t.doc), Fields: map[string]string{}}
		t.describeFields(description.Fields)
		descriptions[name] = description
	}
	return descriptions, nil
}

func (t *goType) describeFields(texts map[string]string) {
	declaration, ok := t.expr.(*ast.StructType)
	if !ok {
		return
	}
	for _, f := range declaration.Fields.List {
		if wire, _ := jsonTag(f); wire != "" {
			texts[wire] = prose(f.Doc)
		} else if embedded := t.pkg.types[identifier(f.Type)]; embedded != nil && f.Names == nil {
			embedded.describeFields(texts)
		}
	}
}

// ownLine matches the lines that continue no sentence: list items, links and indented text.
var ownLine = regexp.MustCompile(`^(\s|[-*] |\d+[.)] |More info:)`)

// prose returns a comment as Kubernetes publishes it: without markers, TODO lines and the notes
// after "---", and with the lines of a paragraph joined.
func prose(comment *ast.CommentGroup) string {
	var text strings.Builder
	separator := ""
	for line := range strings.SplitSeq(comment.Text(), "\n") {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "---") {
			break
		}
		switch {
		case strings.HasPrefix(trimmed, "+") || strings.HasPrefix(trimmed, "TODO"):
			continue
		case trimmed == "":
			separator = "\n\n"
			continue
		case separator == " " && ownLine.MatchString(line):
			separator = "\n"
		}
		text.WriteString(separator + line)
		separator = " "
	}
	return strings.TrimSpace(text.String())
}
