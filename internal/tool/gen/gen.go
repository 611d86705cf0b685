// Package gen names the sources that the built-in API is imported from. The generator is in the packages
// below it: upstream and crd import a model, api stores the built-in one, emit turns it into Go, and
// write brings a folder in line with the result.
package gen

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

//go:embed sources.yaml
var sources []byte

// Pins holds the contents of sources.yaml.
type Pins struct {
	// Provider is the provider's module, with its version.
	Provider string
	// Releases and Additions are versions of k8s.io/api, oldest first.
	Releases, Additions []string
}

// Newest returns the version of the newest Kubernetes release.
func (p Pins) Newest() string {
	all := slices.Concat(p.Releases, p.Additions)
	return all[len(all)-1]
}

// ReadPins returns the versions that the model was imported from.
func ReadPins() (Pins, error) {
	var pins Pins
	if err := model.Unmarshal(sources, &pins); err != nil {
		return pins, fmt.Errorf("sources.yaml: %w", err)
	}
	return pins, nil
}
