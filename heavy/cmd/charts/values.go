package main

import (
	"fmt"

	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"
)

// A valueFile is the YAML that "helm --values" would read. Messages use its name.
type valueFile struct {
	Name    string
	Content []byte
}

// values merges the value files in order, and then the inline values. Nulls stay, to remove the chart's defaults.
func (r chartRequest) values() (map[string]any, error) {
	merged := map[string]any{}
	for _, file := range r.ValueFiles {
		var values map[string]any
		if err := yaml.Unmarshal(file.Content, &values); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		merged = chartutil.MergeTables(values, merged)
	}
	return chartutil.MergeTables(r.Values, merged), nil
}
