package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/getter"
	"sigs.k8s.io/yaml"
)

// An asset is a file's content, given in one of Pulumi's three ways.
type asset struct{ Text, Path, URI string }

// assetKey is the only key of a map that stands for an asset among a chart's values.
const assetKey = "$asset"

func (a asset) read(getters getter.Providers) ([]byte, error) {
	if a.Path != "" {
		return os.ReadFile(a.Path)
	}
	if a.URI == "" {
		return []byte(a.Text), nil
	}
	address, err := url.Parse(a.URI)
	if err != nil {
		return nil, err
	}
	if address.Scheme == "file" {
		return os.ReadFile(address.Path)
	}
	client, err := getters.ByScheme(address.Scheme)
	if err != nil {
		return nil, err
	}
	content, err := client.Get(a.URI, getter.WithURL(a.URI))
	if err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// values merges the value files in order, and then the inline values.
func (r chartRequest) values(getters getter.Providers) (map[string]any, error) {
	merged := map[string]any{}
	for i, file := range r.ValueFiles {
		var values map[string]any
		content, err := file.read(getters)
		if err == nil {
			err = yaml.Unmarshal(content, &values)
		}
		if err != nil {
			return nil, fmt.Errorf("values file %s: %w", cmp.Or(file.Path, file.URI, fmt.Sprintf("ValueYamlFiles[%d]", i)), err)
		}
		merged = chartutil.MergeTables(values, merged)
	}
	resolved, err := readAssets(r.Values, getters)
	if err != nil {
		return nil, err
	}
	inline, _ := resolved.(map[string]any)
	return chartutil.MergeTables(inline, merged), nil
}

// readAssets replaces each asset in a value by its content, like Helm's --set-file.
func readAssets(value any, getters getter.Providers) (_ any, err error) {
	switch value := value.(type) {
	case map[string]any:
		if fields, ok := value[assetKey].(map[string]any); ok {
			text := func(key string) string { s, _ := fields[key].(string); return s }
			content, err := asset{text("Text"), text("Path"), text("URI")}.read(getters)
			return string(content), err
		}
		for key, field := range value {
			if value[key], err = readAssets(field, getters); err != nil {
				return nil, err
			}
		}
	case []any:
		for i, item := range value {
			if value[i], err = readAssets(item, getters); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}
