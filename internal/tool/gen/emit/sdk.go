package emit

import (
	"path"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// SDK returns the packages of the built-in API, and the few files that are
// about the SDK as a whole.
func SDK(api model.API, pluginVersion string) (map[string][]byte, error) {
	p, err := newPlan(api, self.Module, true)
	if err != nil {
		return nil, err
	}
	files, err := p.files(SDKHeader)
	if err != nil {
		return nil, err
	}
	official, err := officialPlan(api)
	if err != nil {
		return nil, err
	}
	var groups []string
	for _, pkg := range p.packages {
		if !pkg.Module.Plugin {
			groups = append(groups, pkg.importPath)
		}
	}
	for _, file := range []struct {
		plan      *plan
		dir, name string
		data      any
	}{
		{p, "kubernetes/all", "all", groups},
		{p, "kubernetes/impl", "version", pluginVersion},
		{p, "internal/sdk/kinds", "index", indexLines(api)},
		{p, "internal/sdk/kinds", "newer", map[string]any{"Version": pluginVersion, "Lines": newerLines(api)}},
		{p, "internal/sdk/untyped", "quantities", quantityLines(api)},
		{p, "config", "config", settings(api)},
		{p, "internal/test/catalog", "catalog", p.packages},
		{official, "dev/parity/official", "catalog", official.packages},
	} {
		pkg := &goPackage{Name: path.Base(file.dir)}
		if files[file.dir+"/"+file.name+self.GeneratedSuffix], err = file.plan.source(SDKHeader, pkg, file.name, file.data); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// officialPlan returns the part of the API that the official SDK has, with that SDK's import paths.
func officialPlan(api model.API) (*plan, error) {
	const root = "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	p, err := newPlan(api.WithoutAdditions(), self.Module, true)
	if err != nil {
		return nil, err
	}
	for _, pkg := range p.packages {
		p.imports[pkg.alias] = path.Join(root, strings.TrimPrefix(pkg.Module.Dir, "kubernetes"))
	}
	return p, nil
}

// indexLines writes the format that package kinds reads.
func indexLines(api model.API) []string {
	var lines []string
	for _, module := range model.Names(api) {
		objects := api[module].Objects
		for _, name := range model.Names(objects) {
			object := objects[name]
			if object.Kind == nil {
				continue
			}
			scope := string(object.Kind.Scope)
			if object.List {
				scope = "List"
			}
			var secret []string
			for _, wire := range model.Names(object.Fields) {
				if object.Fields[wire].Secret {
					secret = append(secret, wire)
				}
			}
			columns := []string{module, name, scope, strings.Join(object.Kind.Aliases, " "), strings.Join(secret, " ")}
			lines = append(lines, strings.Join(columns, "|"))
		}
	}
	return lines
}

// newerLines lists the paths to the additions in each kind that the plugin knows, in the format that package kinds reads.
func newerLines(api model.API) []string {
	var lines []string
	for _, module := range model.Names(api) {
		objects := api[module].Objects
		for _, name := range model.Names(objects) {
			object := objects[name]
			if object.Kind == nil || object.List || object.Since != "" {
				continue
			}
			// The server ignores a status that is sent with the object.
			paths := slices.DeleteFunc(newerPaths(api, object, nil), func(p string) bool { return strings.HasPrefix(p, "status.") })
			if len(paths) > 0 {
				lines = append(lines, kinds.APIVersion(module)+"|"+name+"|"+strings.Join(paths, " "))
			}
		}
	}
	return lines
}

func newerPaths(api model.API, object *model.Object, enclosing []*model.Object) (paths []string) {
	if object == nil || slices.Contains(enclosing, object) {
		return nil
	}
	for _, wire := range model.Names(object.Fields) {
		field := object.Fields[wire]
		if field.Since != "" {
			paths = append(paths, wire+"="+field.Since)
			continue
		}
		for _, below := range newerPaths(api, api.Object(field.Type), append(enclosing, object)) {
			paths = append(paths, wire+strings.Repeat(".*", strings.Count(string(field.Type), string(model.MapOf(""))))+"."+below)
		}
	}
	return paths
}

// quantityLines lists the fields that hold quantities as "Type.field", whatever their module.
func quantityLines(api model.API) []string {
	found := map[string]bool{}
	for _, module := range api {
		for name, object := range module.Objects {
			for wire, field := range object.Fields {
				if field.Quantity {
					found[name+"."+wire] = true
				}
			}
		}
	}
	return model.Names(found)
}

type setting struct {
	Name, Key string
	Type      model.Type
}

func settings(api model.API) []setting {
	var all []setting
	for _, module := range model.Names(api) {
		config := api[module].Config
		for _, key := range model.Names(config) {
			all = append(all, setting{fieldName(key, config[key]), key, config[key].Type})
		}
	}
	return all
}
