package provider

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// chartValues are the values of a helm/v4 Chart or a Release, in the form that Helm takes.
type chartValues struct {
	inline map[string]any
	files  []expand.File
	// unknown has the paths of the values for which Helm gets a stand-in.
	unknown []string
}

func (k *Kubernetes) readValues(r *engine.Resource) (*chartValues, error) {
	if err := requireKnown(r, "valueYamlFiles"); err != nil {
		return nil, err
	}
	if value.IsUnknown(r.Inputs["values"]) {
		return nil, requireKnown(r, "values")
	}
	v := new(chartValues)
	inline, err := k.resolveValue(v, r.Inputs["values"], "values", false)
	if err != nil {
		return nil, err
	}
	v.inline = k.give(inline)

	files, _ := value.Items(r.Inputs["valueYamlFiles"])
	for i, item := range files {
		file := expand.File{Name: fmt.Sprintf("ValueYamlFiles[%d]", i)}
		if source, ok := item.(*asset.Asset); ok {
			file.Name = cmp.Or(source.Path, redact.URL(source.URI), file.Name)
		}
		if file.Content, err = k.readFile(item); err != nil {
			return nil, err
		}
		if value.Contains[value.Secret](item) {
			tree, err := parseValues(file.Content)
			if err != nil { // the cause may quote the secret
				return nil, fmt.Errorf("%s, which is secret, is not a YAML map", file.Name)
			}
			if given := k.give(value.Secret{Value: tree}); k.run.WithoutSecrets {
				file.Content, _ = json.Marshal(given) // it came from JSON
			}
		}
		v.files = append(v.files, file)
	}
	return v, nil
}

// resolveValue replaces each asset by its content, as `helm --set-file` does, and each unknown value by a stand-in.
func (k *Kubernetes) resolveValue(v *chartValues, given any, path string, secret bool) (_ any, err error) {
	below := func(step string) string {
		if secret { // the keys inside a secret may be secret too
			return path
		}
		return path + step
	}
	switch given := given.(type) {
	case value.Secret:
		resolved, err := k.resolveValue(v, given.Value, path, true)
		return value.Conceal(resolved), err
	case value.Unknown:
		v.unknown = append(v.unknown, path)
		return k.run.StandIns.Text, nil
	case value.Reference:
		return k.resolveValue(v, asProviderSees(given), path, secret)
	case *asset.Asset:
		content, err := k.readFile(given)
		return string(content), err
	case *archive.Archive:
		return nil, fmt.Errorf("%s is an archive, which cannot be a Helm value", path)
	case map[string]any:
		fields := make(map[string]any, len(given))
		for key, field := range given {
			if fields[key], err = k.resolveValue(v, field, below("."+key), secret); err != nil {
				return nil, err
			}
		}
		return fields, nil
	case []any:
		items := make([]any, len(given))
		for i, item := range given {
			if items[i], err = k.resolveValue(v, item, below(fmt.Sprintf("[%d]", i)), secret); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return given, nil
}

// give returns the plain values that Helm gets in this run.
func (k *Kubernetes) give(values any) map[string]any {
	given, _ := value.Reveal(k.run.Give(value.Nest(values, "values"))["values"]).(map[string]any)
	return given
}

// parseValues reads a YAML or JSON map.
func parseValues(content []byte) (any, error) {
	var tree map[string]any
	if err := yaml.Unmarshal(content, &tree); err != nil {
		return nil, err
	}
	return value.FromJSON(withTextKeys(tree))
}

// withTextKeys turns the keys of YAML maps, such as the number in "8080: web", into strings.
func withTextKeys(tree any) any {
	return value.Rewrite(tree, func(v any) any {
		loose, ok := v.(map[any]any)
		if !ok {
			return v
		}
		fields := make(map[string]any, len(loose))
		for key, field := range loose {
			fields[fmt.Sprint(key)] = withTextKeys(field)
		}
		return fields
	})
}
