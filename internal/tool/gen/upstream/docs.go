package upstream

import (
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// typeKey stands in the place of a field's name for the description of the type itself.
const typeKey = "."

// mergeDocs describes the plugin's own types. It refuses a field without a description, and the reverse.
func mergeDocs(api model.API, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	var docs map[string]map[string]map[string]string
	if err := model.Unmarshal(text, &docs); err != nil {
		return err
	}
	for _, name := range model.Names(api) {
		module := api[name]
		if !module.Plugin {
			continue
		}
		for typeName, object := range module.Objects {
			if err := describe(docs[name][typeName], &object.Doc, object.Fields); err != nil {
				return fmt.Errorf("%s:%s %w", name, typeName, err)
			}
		}
		for typeName, resource := range module.Resources {
			if err := describe(docs[name][typeName], &resource.Doc, resource.Inputs, resource.Outputs); err != nil {
				return fmt.Errorf("%s:%s %w", name, typeName, err)
			}
		}
	}
	return nil
}

func describe(docs map[string]string, typeDoc *string, fieldSets ...model.Fields) error {
	*typeDoc = docs[typeKey]
	used := map[string]bool{typeKey: true}
	for _, fields := range fieldSets {
		for _, wire := range model.Names(fields) {
			if docs[wire] == "" {
				return fmt.Errorf("needs a description of its field %s", wire)
			}
			fields[wire].Doc, used[wire] = docs[wire], true
		}
	}
	for _, wire := range model.Names(docs) {
		if !used[wire] {
			return fmt.Errorf("has no field %s", wire)
		}
	}
	return nil
}
