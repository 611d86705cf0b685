package convert

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

var (
	configPackage        = &emit.Package{ImportPath: emit.Pulumi.ImportPath + "/config", Name: "config", Alias: "config"}
	kubernetesPackage    = &emit.Package{ImportPath: gomod.SDK + "/kubernetes", Name: "kubernetes", Alias: "kubernetes"}
	apiextensionsPackage = &emit.Package{ImportPath: gomod.SDK + "/apiextensions", Name: "apiextensions", Alias: "apiextensions"}
)

// A function is the body of a Go function that declares some resources.
type function struct {
	*file
	part   int
	labels map[*node]*labelSet
	body   strings.Builder

	hasErr, hasConfig bool
}

// body returns the statements that declare the resources of one part.
func (f *file) body(resources []*resource) string {
	fn := &function{file: f, part: resources[0].part, labels: findLabelSets(resources)}
	for _, r := range resources {
		speller{fn, r}.statement()
	}
	text := strings.TrimSuffix(fn.body.String(), "\n") + "return nil\n"
	if fn.hasConfig {
		text = "cfg := " + f.symbol(emit.Symbol{Package: configPackage, Name: "New"}) + "(ctx, \"\")\n\n" + text
	}
	return text
}

func (s speller) statement() {
	r, root := s.r, s.r.root
	// These comments describe the whole object.
	heading := joinLines(root.above, root.beside)
	heading, root.beside, root.children[0].above = joinLines(heading, root.children[0].above), "", ""
	for _, key := range []string{"apiVersion", "kind"} {
		n := root.child(key)
		heading, n.comments, n.omitted = joinLines(heading, n.all()), comments{}, true
	}

	if len(r.secrets) > 0 {
		heading = joinLines(heading, "# The secret values come from the stack's configuration:")
	}
	for _, secret := range r.secrets {
		heading += "\n#   " + secret.Command
	}

	before := s.body.Len()
	constructor, args := s.call()
	if declaredLabels := s.body.Len() > before; declaredLabels && heading != "" {
		s.body.WriteString("\n")
	}
	s.body.WriteString(comment(heading))
	if r.isDeprecated() {
		s.body.WriteString("\t//nolint:staticcheck // The manifest uses this deprecated API.\n")
	}
	assign := "_, err ="
	if r.variable != "" {
		assign = r.variable + ", err :="
	} else if !s.hasErr {
		assign = "_, err :="
	}
	s.hasErr = true
	fmt.Fprintf(&s.body, "%s %s(ctx, %s, &%s%s)\nif err != nil {\nreturn err\n}\n", assign, constructor, strconv.Quote(r.logicalName), args, s.options())
	if r.shared {
		fmt.Fprintf(&s.body, "shared.%[1]s = %[1]s\n", r.variable)
	}
	s.body.WriteString(comment(root.below) + "\n")
}

// call returns the constructor and the literal of its arguments.
func (s speller) call() (constructor, args string) {
	r, root := s.r, s.r.root
	if r.typed != nil {
		for _, field := range r.typed.Args.Fields {
			if field.Required && r.fields[field.Key] == nil {
				s.fail(r, root, "the required field %s is missing", field.Key)
			}
		}
		return s.symbol(r.typed.Constructor), s.structure(root, r.typed.Args)
	}

	metadata, others := s.fields(root, &emit.Struct{Fields: []*emit.Field{s.catalog.metadata}})
	elements := append([]element{
		{root.child("apiVersion"), "ApiVersion: pulumi.String(" + strconv.Quote(r.APIVersion) + ")"},
		{root.child("kind"), "Kind: pulumi.String(" + strconv.Quote(r.Kind) + ")"},
	}, metadata...)
	if len(others.children) > 0 {
		untypedArgs := s.alias(kubernetesPackage) + ".UntypedArgs"
		elements = append(elements, element{others, "OtherFields: " + s.composite(untypedArgs, others, s.entries(others.children, s.plain))})
	}
	name := s.alias(apiextensionsPackage)
	return name + ".NewCustomResource", s.composite(name+".CustomResourceArgs", root, elements)
}

// options returns the last arguments of the constructor, each after a comma.
func (s speller) options() string {
	var options string
	if len(s.r.after) > 0 {
		var variables []string
		for _, other := range s.r.after {
			variables = append(variables, s.variable(other))
		}
		list := strings.Join(variables, ", ")
		if len(list) > maxInlineLength {
			list = "\n" + strings.Join(variables, ",\n") + ",\n"
		}
		options += ", pulumi.DependsOn([]pulumi.Resource{" + list + "})"
	}
	if s.Import {
		id := s.r.ID
		if s.r.isClusterScoped() {
			id.Namespace = ""
		}
		options += ", pulumi.Import(pulumi.ID(" + strconv.Quote(id.Path()) + "))"
	}
	if outputs := s.r.secretOutputs; outputs != nil {
		options += ",\n\t// The provider does not mark the values that it imports as secret.\n" +
			`pulumi.AdditionalSecretOutputs([]string{"` + strings.Join(outputs, `", "`) + `"})`
	}
	switch {
	case s.isProgram():
		return options
	case options == "":
		return ", opts..."
	}
	return ", pulumi.Composite(opts...)" + options
}

func (f *function) variable(r *resource) string {
	if r.part != f.part {
		return "shared." + r.variable
	}
	return r.variable
}

func (f *function) nameOf(r *resource) string {
	if r.constant != "" {
		return r.constant
	}
	return f.variable(r) + ".Metadata.Name()"
}

func (f *function) secret(n *node) string {
	f.hasConfig = true
	return "cfg.RequireSecret(" + strconv.Quote(n.secretKey) + ")"
}
