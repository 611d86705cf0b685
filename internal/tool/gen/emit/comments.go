package emit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// explainPaths gives each object the shortest `kubectl explain` command that
// shows it, preferring a kind of its own module.
func explainPaths(api model.API) map[model.Type]string {
	type step struct {
		ref              model.Type
		path, fromModule string
	}
	var queue []step
	for _, module := range model.Names(api) {
		for _, name := range model.Names(api[module].Objects) {
			if object := api[module].Objects[name]; object.Kind != nil && !object.List {
				queue = append(queue, step{model.RefTo(module, name), strings.ToLower(cmp.Or(object.Kind.Name, name)), module})
			}
		}
	}
	paths, own := map[model.Type]string{}, map[model.Type]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		module, name, _ := s.ref.Ref()
		isOwn := module == s.fromModule && module != "meta/v1"
		if api[module] == nil || own[s.ref] || paths[s.ref] != "" && !isOwn {
			continue
		}
		own[s.ref] = isOwn
		paths[s.ref] = fmt.Sprintf("kubectl explain %s --api-version=%s", s.path, kinds.APIVersion(s.fromModule))
		if object := api[module].Objects[name]; object != nil {
			for _, wire := range model.Names(object.Fields) {
				t := object.Fields[wire].Type.Leaf()
				if _, _, ok := t.Ref(); ok {
					queue = append(queue, step{t, s.path + "." + wire, s.fromModule})
				}
			}
		}
	}
	return paths
}

func structDoc(n *named, explain string) []string {
	doc := []string{fmt.Sprintf("%s is the plain form of %s in %s.", n.Name, n.objectName, n.pkg.Module.Name)}
	if n.pkg.Patch {
		doc[0] = fmt.Sprintf("%s is %s with every field optional.", n.Name, n.objectName)
	}
	if explain != "" {
		doc = append(doc, "See `"+explain+"`.")
	}
	return withAuthorDoc(doc, n.object.Doc)
}

func kindDoc(r *resource, apiVersion, kind string) []string {
	object := r.Plain.object
	format := "%s is a cluster-wide %s of %s."
	switch {
	case r.pkg.Patch:
		format = "%s changes some fields of an existing %s of %s, by server-side apply.\nDeleting it takes its changes back and leaves the object."
	case object.List:
		format = "%s is a %s of %s: several objects as one resource."
	case object.Kind.Scope == model.Namespaced:
		format = "%s is a namespaced %s of %s."
	}
	return withAuthorDoc([]string{fmt.Sprintf(format, r.Name, kind, apiVersion)}, object.Doc)
}

func deprecation(kind *model.Kind) []string {
	var facts []string
	if kind.Warning != "" {
		facts = append(facts, kind.Warning)
	}
	if kind.Removed != "" {
		facts = append(facts, fmt.Sprintf("Kubernetes %s removes this version.", kind.Removed))
	} else if kind.Deprecated != "" {
		facts = append(facts, fmt.Sprintf("As of Kubernetes %s.", kind.Deprecated))
	}
	if kind.Replacement != "" {
		facts = append(facts, fmt.Sprintf("Use %s.", kind.Replacement))
	}
	if facts == nil {
		return nil
	}
	return []string{"", "Deprecated: " + strings.Join(facts, " ")}
}

// Comment returns the facts about a field.
func (f *field) Comment() []string {
	if f.Const != "" {
		return []string{fmt.Sprintf("%q is always sent as %q.", f.Wire, f.Const)}
	}
	text := fmt.Sprintf("%q, optional.", f.Wire)
	if f.Required {
		text = fmt.Sprintf("%q, required.", f.Wire)
	}
	if f.Type.Leaf() == model.IntOrString {
		text += " An integer or a string."
	}
	if f.Secret {
		text += " Secret."
	}
	if f.Env != "" {
		text += " Defaults to $" + f.Env + "."
	}
	if len(f.Allowed) > 0 {
		quoted := make([]string, len(f.Allowed))
		for i, value := range f.Allowed {
			quoted[i] = strconv.Quote(value)
		}
		text += " One of " + strings.Join(quoted, ", ") + "."
	}
	return withAuthorDoc([]string{text}, f.Doc)
}

func withAuthorDoc(doc []string, author string) []string {
	if author = strings.TrimSpace(author); author != "" {
		doc = append(doc, "", author)
	}
	return doc
}

// comment writes text so that it stays a comment. Each line starts with "// ",
// whose space rules out directives, and loses the characters that Go refuses or
// that an editor shows as a line end.
func comment(paragraphs ...[]string) string {
	var lines []string
	for _, paragraph := range paragraphs {
		for _, text := range paragraph {
			for line := range strings.SplitSeq(strings.ToValidUTF8(text, " "), "\n") {
				line = strings.Map(printable, line)
				// gofmt would turn this older form into a real build constraint.
				if strings.HasPrefix(strings.TrimSpace(line), "+build") {
					line = strconv.Quote(line)
				}
				lines = append(lines, strings.TrimRight("// "+line, " "))
			}
		}
	}
	return strings.Join(lines, "\n")
}

func printable(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return ' '
}
