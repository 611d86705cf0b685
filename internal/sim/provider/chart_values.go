package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"gopkg.in/yaml.v3"

	"github.com/lazyk8s/lazyk8s/internal/sdk/conceal"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// chartValues are the values of a helm/v4 Chart or a Release, in the form that Helm takes.
type chartValues struct {
	// decoy is like plain, with a decoy in place of each secret.
	plain, decoy struct {
		inline map[string]any
		files  []expand.File
	}
	secrets conceal.Secrets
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
	v.plain.inline, _ = value.Reveal(inline).(map[string]any)
	v.decoy.inline, _ = v.withDecoys(inline).(map[string]any)

	files, _ := value.Items(r.Inputs["valueYamlFiles"])
	for i, item := range files {
		file := expand.File{Name: fmt.Sprintf("ValueYamlFiles[%d]", i)}
		if source, ok := item.(*asset.Asset); ok {
			file.Name = cmp.Or(source.Path, withoutCredentials(source.URI), file.Name)
		}
		if file.Content, err = k.readFile(item); err != nil {
			return nil, err
		}
		v.plain.files = append(v.plain.files, file)
		if value.Contains[value.Secret](item) {
			tree, err := parseValues(file.Content)
			if err != nil { // the cause may quote the secret
				return nil, fmt.Errorf("%s, which is secret, is not a YAML map", file.Name)
			}
			file.Content, _ = json.Marshal(v.withDecoys(value.Secret{Value: tree})) // it came from JSON
		}
		v.decoy.files = append(v.decoy.files, file)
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

// withDecoys notes the secrets in a value, and returns it with a decoy in place of each.
func (v *chartValues) withDecoys(tree any) any {
	if _, isSecret := tree.(value.Secret); isSecret {
		plain := value.Reveal(tree)
		v.secrets.Add(plain)
		return conceal.Decoy(plain)
	}
	if fields, ok := value.Fields(tree); ok {
		for key, field := range fields {
			fields[key] = v.withDecoys(field)
		}
		return fields
	}
	if items, ok := value.Items(tree); ok {
		for i, item := range items {
			items[i] = v.withDecoys(item)
		}
		return items
	}
	return tree
}

// explainUnknowns returns the error of a rendering, and says so if stand-ins may have misled the chart.
func (v *chartValues) explainUnknowns(err error, warn func(string)) error {
	if len(v.unknown) == 0 || errors.As(err, new(engine.UnknownError)) {
		return err
	}
	slices.Sort(v.unknown)
	cause := "only a cluster or cloud can give " + strings.Join(slices.Compact(v.unknown), ", ")
	if err != nil {
		return engine.Unknownf("%s, and the chart does not render with a placeholder: %v", cause, err)
	}
	warn(cause + ", so the chart was rendered with a placeholder text. A template that tests such a value may decide otherwise in a deployment.")
	return nil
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
