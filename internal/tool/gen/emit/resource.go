package emit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// A resource is a type with a constructor. Its Fields are its outputs.
type resource struct {
	*named
	Token  string
	Form   model.Form
	Inputs []*field
	// Plain is the plain struct of the same object, if there is one.
	Plain   *named
	Aliases []string
	// Open adds OtherFields to the inputs and the outputs.
	Open bool
	// Deprecation is the paragraph that linters look for, or nothing.
	Deprecation []string
}

func newResource(pkg *goPackage, name string, form model.Form) *resource {
	r := &resource{named: &named{Name: name, pkg: pkg, isResource: true}, Form: form}
	if form != model.Provider {
		goType{named: r.named}.with(arrayLayer).mark()
		goType{named: r.named}.with(mapLayer).mark()
	}
	return r
}

func kindResource(plain *named) *resource {
	pkg, kind := plain.pkg, plain.object.Kind
	wireKind := cmp.Or(kind.Name, plain.objectName)
	apiVersion := kinds.APIVersion(pkg.Module.Name)
	r := newResource(pkg, plain.objectName+pkg.suffix(), model.Custom)
	r.Token = kinds.Token(pkg.Module.Name, wireKind+pkg.suffix())
	r.Plain, r.Open = plain, kind.Open
	r.Doc, r.Deprecation = kindDoc(r, apiVersion, wireKind), deprecation(kind)
	for _, module := range kind.Aliases {
		r.Aliases = append(r.Aliases, kinds.Token(module, wireKind+pkg.suffix()))
	}
	for _, f := range plain.Fields {
		output := *f
		output.Index++ // The embedded state comes first.
		// The server writes the status, unless the kind requires one.
		if f.Wire != "status" || kind.WritableStatus || plain.object.Fields[f.Wire].Required {
			input, facts := *f, *f.Field
			facts.Const = map[string]string{"apiVersion": apiVersion, "kind": wireKind}[f.Wire]
			input.Field = &facts
			if facts.Const != "" {
				facts.Required, input.GoType = false, f.GoType.Optional()
			}
			r.Inputs = append(r.Inputs, &input)
			if !pkg.Patch {
				output.GoType = f.GoType.required()
			}
		}
		r.Fields = append(r.Fields, &output)
	}
	return r
}

func (p *plan) pluginResource(pkg *goPackage, name string) (_ *resource, err error) {
	declared := pkg.Module.Resources[name]
	r := newResource(pkg, name, declared.Form)
	r.Token = kinds.Token(pkg.Module.Name, name)
	if r.Form == model.Provider {
		r.Token = "pulumi:providers:kubernetes"
	}
	r.Doc = []string{wrap(declared.Doc), "", "Its Pulumi type is " + r.Token + "."}
	if r.Inputs, err = p.fields(declared.Inputs, false); err != nil {
		return nil, err
	}
	r.Fields, err = p.fields(declared.Outputs, false)
	for _, f := range r.Fields {
		f.Index++
	}
	return r, err
}

// TakesHelmValues reports whether the resource has the hand-written method that carries nulls to Helm.
func (r *resource) TakesHelmValues() bool {
	return r.Token == "kubernetes:helm.sh/v3:Release" || r.Token == "kubernetes:helm.sh/v4:Chart"
}

// Rules returns the impl.Rule literals for the resource's inputs.
func (r *resource) Rules() []string {
	var rules []string
	for _, f := range r.Inputs {
		var parts []string
		add := func(when bool, format string, args ...any) {
			if when {
				parts = append(parts, fmt.Sprintf(format, args...))
			}
		}
		add(f.Const != "", "Const: %q", f.Const)
		add(f.Required, "Required: true")
		add(f.Secret, "Secret: true")
		add(f.Env != "", "Env: %q", f.Env)
		if n := f.GoType.named; n != nil {
			add(len(n.Defaults()) > 0, "Defaults: (*%s).Defaults", n.Name)
		}
		if parts != nil {
			rules = append(rules, fmt.Sprintf("{Field: %q, %s}", f.Name, strings.Join(parts, ", ")))
		}
	}
	if r.Open {
		rules = append(rules, `{Field: "OtherFields", Inline: true}`)
	}
	return rules
}
