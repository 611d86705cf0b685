package upstream

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// An override is a partial module.
type override struct {
	model.Module `yaml:",inline"`
	// NotResources names kinds that the provider has as types only.
	NotResources []string `yaml:"notResources"`
	// Without names objects, or fields as "Object.field", that the provider does not have.
	Without []string `yaml:"without"`
}

func mergeOverrides(api model.API, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	var overrides []override
	if err := model.Unmarshal(text, &overrides); err != nil {
		return err
	}
	for _, override := range overrides {
		module := api[override.Name]
		if module == nil {
			return fmt.Errorf("there is no module %q", override.Name)
		}
		for name, object := range override.Objects {
			mergeObject(module, name, object)
		}
		for _, name := range override.NotResources {
			if module.Objects[name] == nil {
				return fmt.Errorf("there is no object %s in %s", name, module.Name)
			}
			module.Objects[name].Kind = nil
		}
		for _, name := range override.Without {
			if err := remove(module, name); err != nil {
				return err
			}
		}
		for name, resource := range override.Resources {
			existing := module.Resources[name]
			if existing == nil {
				return fmt.Errorf("there is no resource %s in %s", name, module.Name)
			}
			maps.Copy(existing.Inputs, resource.Inputs)
			maps.Copy(existing.Outputs, resource.Outputs)
		}
		maps.Copy(module.Config, override.Config)
		module.Package = cmp.Or(override.Package, module.Package)
	}
	return nil
}

func remove(module *model.Module, path string) error {
	name, wire, isField := strings.Cut(path, ".")
	object := module.Objects[name]
	switch {
	case object == nil || isField && object.Fields[wire] == nil:
		return fmt.Errorf("there is no %s in %s", path, module.Name)
	case isField:
		delete(object.Fields, wire)
	default:
		delete(module.Objects, name)
	}
	return nil
}

// mergeObject lays newer facts over an object and keeps what they leave out.
func mergeObject(module *model.Module, name string, newer *model.Object) {
	object := module.Objects[name]
	if object == nil {
		module.Objects[name] = newer
		return
	}
	if object.Fields == nil {
		object.Fields = model.Fields{}
	}
	for wire, field := range newer.Fields {
		if old := object.Fields[wire]; old != nil {
			field.Secret = field.Secret || old.Secret
		}
		object.Fields[wire] = field
	}
	switch kind := object.Kind; {
	case kind == nil:
		object.Kind = newer.Kind
	case newer.Kind != nil:
		kind.Aliases = append(kind.Aliases, newer.Kind.Aliases...)
		kind.Scope = cmp.Or(newer.Kind.Scope, kind.Scope)
		kind.Deprecated = cmp.Or(newer.Kind.Deprecated, kind.Deprecated)
		kind.Removed = cmp.Or(newer.Kind.Removed, kind.Removed)
		kind.Replacement = cmp.Or(newer.Kind.Replacement, kind.Replacement)
	}
}
