package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/mitchellh/go-wordwrap"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
)

const (
	width  = 100
	indent = "  "
)

// A Printer writes the page of a topic.
type Printer struct {
	// Recursive lists the fields at every depth, one on a line, without their descriptions.
	Recursive    bool
	Descriptions Descriptions

	text strings.Builder
	err  error
}

// Page returns the text that explains a topic. If descriptions cannot be read, it returns the rest
// of the page together with the error.
func (p *Printer) Page(ctx context.Context, t Topic) (string, error) {
	p.text.Reset()
	p.err = nil
	p.header(t)
	if about := p.about(ctx, t); len(about) > 0 {
		p.text.WriteString("\nDESCRIPTION:\n")
		p.paragraph(1, strings.Join(about, "\n\n"))
	}
	if len(t.children()) > 0 {
		p.text.WriteString("\nFIELDS:\n")
		if p.Recursive {
			p.tree(t, 1)
		} else {
			p.fields(ctx, t)
		}
	}
	return terminal.Text(p.text.String()), p.err
}

func (p *Printer) header(t Topic) {
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&p.text, "%-12s%s\n", label+":", fmt.Sprintf(format, args...))
	}
	kind, f, holder := t.kind(), t.field(), t.holder()
	switch {
	case kind != nil:
		scope := map[model.Scope]string{model.Namespaced: ", namespaced", model.Cluster: ", cluster-scoped"}[kind.Scope]
		row("KIND", "%s (%s)%s", t.rootName(), t.apiVersion(), scope)
	case t.Resource != nil:
		row("RESOURCE", "%s (%s)", t.Resource.Type, t.Resource.Token)
	default:
		row("TYPE", "%s", t.Root)
	}
	if len(t.Others) > 0 {
		row("ALSO IN", "%s (choose with --api-version)", strings.Join(t.Others, ", "))
	}
	if kind != nil && kind.Deprecation() != "" {
		row("DEPRECATED", "%s", kind.Deprecation())
	}
	switch {
	case f != nil:
		row("FIELD", "%s, %s", strings.Join(t.keys(), "."), presence(t))
		row("GO", "%s", goForm(t))
		if f.Value.Elem != nil && f.DeclaredArgs == nil && holder != nil && !t.isOutput() {
			row("ELEMENTS", "%s{...}", holder)
		}
	case t.Resource != nil:
		row("GO", `%s(ctx, "name", &%s{...})`, t.Resource.Constructor, t.Root)
	}
	switch s := cmp.Or(holder, t.Root); {
	case f != nil && (holder == nil || t.isOutput()):
	case isCustom(s):
		row("IMPORT", "%s %q (below the --out folder of `lazyk8s gen`)", s.Package.Alias, s.Package.ImportPath)
	default:
		row("IMPORT", "%s %q", s.Package.Alias, s.Package.ImportPath)
	}
}

// about returns the paragraphs that describe the topic's field and then its type.
func (p *Printer) about(ctx context.Context, t Topic) []string {
	var paragraphs []string
	if f := t.field(); f != nil {
		paragraphs = append(paragraphs, p.describe(ctx, t.parent().holder(), f), strings.Join(f.Notes(), " "))
	}
	if s := t.holder(); s != nil {
		if text := p.describe(ctx, s, nil); !slices.Contains(paragraphs, text) {
			paragraphs = append(paragraphs, text)
		}
		if s.Since != "" && t.field() == nil {
			paragraphs = append(paragraphs, "It is new in Kubernetes "+s.Since+".")
		}
		if s.Open {
			paragraphs = append(paragraphs, "It also keeps fields that its schema does not name. Put those in OtherFields, a pulumi.Map.")
		}
	}
	return slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" })
}

// describe returns the description of a struct's field, or of the struct itself for nil.
func (p *Printer) describe(ctx context.Context, s *emit.Struct, f *emit.Field) string {
	if p.err != nil {
		return ""
	}
	description, err := p.Descriptions.of(ctx, s)
	if p.err = err; f == nil {
		return strings.TrimSpace(description.Text)
	}
	return strings.TrimSpace(description.Fields[f.Key])
}

func (p *Printer) fields(ctx context.Context, t Topic) {
	for i, child := range t.children() {
		if i > 0 {
			p.text.WriteString("\n")
		}
		f := child.field()
		p.line(1, child)
		p.paragraph(3, p.describe(ctx, t.holder(), f))
		p.paragraph(3, strings.Join(f.Notes(), " "))
	}
}

func (p *Printer) tree(t Topic, depth int) {
	for _, child := range t.children() {
		var remarks []string
		if allowed := child.field().Allowed; len(allowed) > 0 {
			remarks = append(remarks, "one of "+strings.Trim(fmt.Sprintf("%q", allowed), "[]"))
		}
		if since := child.field().Since; since != "" {
			remarks = append(remarks, "new in Kubernetes "+since)
		}
		if child.repeats() {
			p.line(depth, child, append(remarks, "with the same fields as above")...)
		} else {
			p.line(depth, child, remarks...)
			p.tree(child, depth+1)
		}
	}
}

func (p *Printer) line(depth int, t Topic, remarks ...string) {
	remarks = append([]string{t.field().Key, presence(t)}, remarks...)
	fmt.Fprintf(&p.text, "%s%s  // %s\n", strings.Repeat(indent, depth), goForm(t), strings.Join(remarks, ", "))
}

func (p *Printer) paragraph(depth int, text string) {
	margin := strings.Repeat(indent, depth)
	for line := range strings.Lines(wordwrap.WrapString(text, uint(width-len(margin)))) {
		p.text.WriteString(strings.TrimRightFunc(margin+line, unicode.IsSpace) + "\n")
	}
}

// goForm returns a field as a program writes it, or as it reads one that the cluster sets.
func goForm(t Topic) string {
	switch f := t.field(); {
	case t.isOutput() && len(t.Path) == 1:
		return "." + f.Name
	case t.isOutput() && t.parent().holder().Open:
		return fmt.Sprintf("%s(...).%s()", t.parent().holder().FromMap, f.Name)
	case t.isOutput():
		return "." + f.Name + "()"
	case f.Const != "":
		return fmt.Sprintf("%s: %q", f.Name, f.Const)
	default:
		return f.Name + ": " + f.Example
	}
}

func presence(t Topic) string {
	switch {
	case t.isOutput():
		return "an output that the cluster sets"
	case t.field().Const != "":
		return "set by the constructor"
	case t.field().Required:
		return "required"
	}
	return "optional"
}

// List returns a table of the resources, each in its preferred version, or of those in one apiVersion.
func (c *Catalog) List(apiVersion string) (string, error) {
	resources := filter(c.roots, func(t Topic) bool { return t.Resource != nil && !t.Resource.List && t.isIn(apiVersion) })
	if resources == nil {
		return "", fmt.Errorf("there is no kind in %q. An API version looks like apps/v1; for a custom one, pass its CRD with --crds", apiVersion)
	}
	slices.SortStableFunc(resources, func(a, b Topic) int { return cmp.Or(cmp.Compare(a.query(), b.query()), byPreference(a, b)) })
	resources = slices.CompactFunc(resources, func(a, b Topic) bool {
		return a.query() == b.query() && b.kind() != nil && slices.Contains(b.kind().Aliases, a.Root.Module)
	})
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	rows := "NAME\tSHORT NAME\tAPI VERSION\tCONSTRUCTOR\n"
	for _, t := range resources {
		short := slices.MinFunc(t.kindNames(), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		if short == t.rootName() {
			short = ""
		}
		rows += fmt.Sprintf("%s\t%s\t%s\t%s\n", t.query(), terminal.Line(short), t.Resource.APIVersion, t.Resource.Constructor)
	}
	_, err := table.Write([]byte(rows))
	err = cmp.Or(err, table.Flush())
	return text.String(), err
}
