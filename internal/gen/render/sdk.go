package render

import (
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/gen/model"
)

// SDK returns the packages of the built-in API, and the few files that are
// about the SDK as a whole.
func SDK(api model.API, pluginVersion string) (map[string][]byte, error) {
	p, err := newPlan(api, sdkRoot)
	if err != nil {
		return nil, err
	}
	files, err := p.files(SDKHeader)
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
		dir, name string
		data      any
	}{
		{"kubernetes/all", "all", groups},
		{"kubernetes/impl", "version", pluginVersion},
		{"internal/kinds", "index", indexLines(api)},
		{"config", "config", settings(api)},
	} {
		pkg := &goPackage{Name: file.dir[strings.LastIndex(file.dir, "/")+1:]}
		if files[file.dir+"/"+file.name+Suffix], err = p.source(SDKHeader, pkg, file.name, file.data); err != nil {
			return nil, err
		}
	}
	return files, nil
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
