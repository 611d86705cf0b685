package upstream

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// schema is the part of a Pulumi package schema that holds facts.
type schema struct {
	Config    struct{ Variables map[string]property }
	Provider  definition
	Types     map[string]definition
	Resources map[string]definition
}

type definition struct {
	Properties         map[string]property
	Required           []string
	InputProperties    map[string]property
	RequiredInputs     []string
	Enum               []struct{ Value string }
	Aliases            []struct{ Type string }
	DeprecationMessage string
	IsComponent        bool
	// IsOverlay marks what each language's SDK writes by hand.
	IsOverlay bool
}

type property struct {
	Type                 string
	Ref                  string `json:"$ref"`
	Items                *property
	AdditionalProperties *property
	OneOf                []property
	Const                string
	Secret               bool
	DefaultInfo          struct{ Environment []string }
}

const (
	typeRefPrefix = "#/types/"
	rootModule    = "index"
)

func importSchema(text []byte) (model.API, error) {
	var s schema
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, err
	}
	api := model.API{}
	root := api.Module(rootModule)
	root.Dir, root.Plugin = "kubernetes", true
	root.Config = s.fields(s.Config.Variables, nil)
	root.Resources = map[string]*model.Resource{"Provider": s.resource(s.Provider, model.Provider)}
	for token := range s.Types {
		if err := s.importType(api, token); err != nil {
			return nil, err
		}
	}
	for token := range s.Resources {
		if err := s.importResource(api, token); err != nil {
			return nil, err
		}
	}
	return api, nil
}

// isTwin reports whether a token is the Patch twin of another. The model leaves
// twins out, since the renderer derives them.
func (s *schema) isTwin(token string) bool {
	base, suffixed := strings.CutSuffix(token, "Patch")
	_, exists := s.Types[base]
	return suffixed && exists
}

func (s *schema) importType(api model.API, token string) error {
	def := s.Types[token]
	moduleName, name, err := kinds.Parse(token)
	// No resource uses the types under pkg/.
	if err != nil || def.IsOverlay || s.isTwin(token) || strings.HasPrefix(moduleName, "pkg/") {
		return err
	}
	module := api.Module(moduleName)
	if def.Enum != nil {
		if module.Enums == nil {
			module.Enums = map[string][]string{}
		}
		module.Enums[name] = def.enumValues()
		return nil
	}
	_, twinned := s.Types[token+"Patch"]
	object := &model.Object{Fields: s.fields(def.Properties, def.Required), List: !twinned && strings.HasSuffix(name, "List")}
	for _, field := range object.Fields {
		field.Const = "" // A kind's constants follow from its name.
	}
	module.Objects[name] = object
	return nil
}

func (s *schema) importResource(api model.API, token string) error {
	def := s.Resources[token]
	moduleName, name, err := kinds.Parse(token)
	if err != nil || def.IsOverlay || s.isTwin(token) {
		return err
	}
	module := api.Module(moduleName)
	if object := module.Objects[name]; object != nil {
		object.Kind, err = def.kind(name)
		return err
	}
	form := model.Custom
	if def.IsComponent {
		form = model.Component
	}
	if module.Resources == nil {
		module.Resources = map[string]*model.Resource{}
	}
	module.Plugin, module.Resources[name] = true, s.resource(def, form)
	return nil
}

func (s *schema) resource(def definition, form model.Form) *model.Resource {
	return &model.Resource{
		Form:    form,
		Inputs:  s.fields(def.InputProperties, def.RequiredInputs),
		Outputs: s.fields(def.Properties, def.Required),
	}
}

var (
	replacementNotice = regexp.MustCompile(`deprecated by (\S+)/(\w+)`)
	removalNotice     = regexp.MustCompile(`Kubernetes v(1\.\d+)\+`)
)

func (def definition) kind(name string) (*model.Kind, error) {
	kind := &model.Kind{}
	for _, alias := range def.Aliases {
		module, aliasName, err := kinds.Parse(alias.Type)
		if err != nil || aliasName != name {
			return nil, fmt.Errorf("%s has the alias %q, which is not a version of it", name, alias.Type)
		}
		kind.Aliases = append(kind.Aliases, module)
	}
	if match := replacementNotice.FindStringSubmatch(def.DeprecationMessage); match != nil {
		kind.Replacement = match[1] + " " + match[2]
	}
	if match := removalNotice.FindStringSubmatch(def.DeprecationMessage); match != nil {
		kind.Removed = match[1]
	}
	return kind, nil
}

func (def definition) enumValues() []string {
	var values []string
	for _, member := range def.Enum {
		values = append(values, member.Value)
	}
	return values
}

func (s *schema) fields(properties map[string]property, required []string) model.Fields {
	fields := model.Fields{}
	for wire, p := range properties {
		field := &model.Field{Required: slices.Contains(required, wire), Secret: p.Secret, Const: p.Const}
		field.Type, field.Allowed = s.typeOf(p)
		if len(p.DefaultInfo.Environment) > 0 {
			field.Env = p.DefaultInfo.Environment[0]
		}
		if strings.HasPrefix(wire, "x_kubernetes_") {
			field.JSON = strings.ReplaceAll(wire, "_", "-")
		}
		fields[wire] = field
	}
	return fields
}

func (s *schema) typeOf(p property) (_ model.Type, allowed []string) {
	switch token, isRef := strings.CutPrefix(p.Ref, typeRefPrefix); {
	case isRef:
		return model.Type(strings.TrimPrefix(token, "kubernetes:")), nil
	case p.Ref == "pulumi.json#/Asset":
		return model.Asset, nil
	case len(p.OneOf) == 2:
		if p.OneOf[0].Type == "integer" && p.OneOf[1].Type == "string" {
			return model.IntOrString, nil
		}
		if enum := s.Types[strings.TrimPrefix(p.OneOf[1].Ref, typeRefPrefix)]; enum.Enum != nil {
			return model.String, slices.Sorted(slices.Values(enum.enumValues()))
		}
	case p.Items != nil:
		elem, allowed := s.typeOf(*p.Items)
		return model.ArrayOf(elem), allowed
	case p.AdditionalProperties != nil:
		elem, allowed := s.typeOf(*p.AdditionalProperties)
		return model.MapOf(elem), allowed
	case model.SchemaScalars[p.Type] != "":
		return model.SchemaScalars[p.Type], nil
	}
	return model.Any, nil
}
