package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mitchellh/go-wordwrap"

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

func structDoc(n *named, kubectlExplain string) []string {
	doc := []string{fmt.Sprintf("%s holds the kind %s of %s as plain Go values. To set one, write [%[1]sArgs].", n.Name, n.objectName, n.pkg.Module.Name)}
	switch {
	case n.pkg.Patch:
		doc[0] = fmt.Sprintf("%s is %s with every field optional.", n.Name, n.objectName)
	case n.Name == n.objectName:
		doc[0] = fmt.Sprintf("%s holds plain Go values, as ApplyT receives them. To set one, write [%[1]sArgs].", n.Name)
	}
	if kubectlExplain != "" {
		doc = append(doc, "See `"+kubectlExplain+"`.")
	}
	return withAuthorDoc(append(doc, since(n.object.Since)...), n.object.Doc)
}

// ArgsDoc returns the comment of a struct's Args type.
func (n *named) ArgsDoc() []string {
	name := n.objectName
	if n.object.Kind != nil {
		name += "Type"
	}
	doc := []string{fmt.Sprintf("%sArgs is the input form of [%[1]s]. Its fields take values and the outputs of other resources.", n.Name)}
	if n.object.Open {
		doc[0] = wrap(n.Name + "Args holds the declared fields of an object that can have other fields too. " +
			"A field that holds such an object takes a map, so call ToMap.")
	}
	return withAuthorDoc(slices.Concat(doc, since(n.object.Since), n.pkg.explainHint(name)), n.object.Doc)
}

// ArgsDoc returns the comment of a resource's Args type.
func (r *resource) ArgsDoc() []string {
	name := r.Name
	if r.Plain != nil {
		name = r.Plain.objectName
	}
	return append([]string{fmt.Sprintf("%sArgs holds the arguments of [New%[1]s].", r.Name)}, r.pkg.explainHint(name)...)
}

// explainHint names the command that describes the Args type of the given stem, outside the patch package.
func (pkg *goPackage) explainHint(stem string) []string {
	command := fmt.Sprintf("%s.%sArgs", importAlias(pkg.Module.Dir), stem)
	if !pkg.builtIn {
		command = fmt.Sprintf("%sArgs --api-version %s --crds PATH", stem, pkg.Module.Name)
	}
	return []string{"For help with its fields, run `lazyk8s explain " + command + "`."}
}

func since(release string) []string {
	if release == "" {
		return nil
	}
	return []string{"It is new in Kubernetes " + release + "."}
}

func kindDoc(r *resource, apiVersion, kind string) []string {
	object := r.Plain.object
	format := "%s manages a cluster-scoped %s of %s."
	switch {
	case r.pkg.Patch:
		format = "%s changes some fields of an existing %s of %s, by server-side apply.\nDeleting this resource undoes its changes, and leaves the object in the cluster."
	case object.List:
		format = "%s is the kind %s of %s, as found in manifests.\nThe provider cannot deploy a list, so create each of its items instead."
	case object.Kind.Scope == model.Namespaced:
		format = "%s manages a namespaced %s of %s."
	}
	return withAuthorDoc(append([]string{fmt.Sprintf(format, r.Name, kind, apiVersion)}, since(object.Since)...), object.Doc)
}

func deprecation(kind *model.Kind) []string {
	if notice := kind.Deprecation(); notice != "" {
		return []string{"", "Deprecated: " + notice}
	}
	return nil
}

// Comment returns the comment of a field of a plain struct.
func (f *field) Comment() []string { return f.comment("") }

// inputComment returns the comment of a field of an Args type, which also says what to write there.
func (s speller) inputComment(f *field) []string { return f.comment(f.example(s.stem)) }

// example says what to write in a field of an Args type. The function stem spells types.
func (f *field) example(stem func(goType) string) string {
	switch t := f.GoType.required(); {
	case f.declared != nil && len(t.layers) == 1:
		return stem(goType{named: f.declared}) + "Args{...}.ToMap(), or pulumi.Map{...}"
	case f.declared != nil:
		return stem(t) + "{...}, with " + stem(goType{named: f.declared}) + "Args{...}.ToMap() for each object"
	case f.Type == model.IntOrString:
		return "a pulumi.Int or a pulumi.String"
	case t.scalar == anyScalar && len(t.layers) == 0:
		return "any input, such as a pulumi.Map"
	case f.Type == model.Asset:
		return "an asset, such as pulumi.NewFileAsset(path)"
	case t.named != nil && len(t.layers) == 0:
		return stem(t) + "Args{...}"
	case len(t.layers) > 0:
		return stem(t) + "{...}"
	default:
		return stem(t) + "(...)"
	}
}

func (f *field) comment(write string) []string {
	if f.Const != "" {
		return []string{fmt.Sprintf("The constructor always sets %q to %q.", f.Wire, f.Const)}
	}
	facts := []string{fmt.Sprintf("The optional field %q.", f.Wire)}
	if f.Required {
		facts[0] = fmt.Sprintf("The required field %q.", f.Wire)
	}
	if write != "" {
		facts = append(facts, "Write "+write+".")
	} else if f.Type.Leaf() == model.IntOrString {
		facts = append(facts, "It takes integers and strings.")
	} else if f.declared != nil {
		facts = append(facts, "To read an object's declared fields, pass its output to ["+f.declared.FromMap()+"].")
	}
	doc := []string{wrap(strings.Join(append(facts, f.Notes()...), " "))}
	if author := strings.TrimSpace(f.Doc); author != "" {
		return append([]string{wrap(author), ""}, doc...)
	}
	return doc
}

func wrap(text string) string { return wordwrap.WrapString(text, 110) }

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
