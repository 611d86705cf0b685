// Package upstream imports the model of the built-in API from the provider's
// schema, the Go types of later Kubernetes releases, and a file of overrides.
package upstream

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// Sources holds what the model is made from.
type Sources struct {
	// Schema is the provider's schema.json.
	Schema []byte
	// Releases are merged in order, each over the last. Nothing is ever dropped.
	Releases []Release
	// Overrides is a YAML list of partial modules, merged after Releases.
	Overrides []byte
	// Additions are releases that the official SDK does not have yet, merged last. What they add is
	// marked with their number, and what is already there keeps its Go type.
	Additions []Release
	// Docs is a YAML file of descriptions for the plugin's own types.
	Docs []byte
}

// A Release is the Go source of one Kubernetes release.
type Release struct {
	// Minor is 35 for Kubernetes 1.35.
	Minor int
	// Modules holds the files of k8s.io/api and k8s.io/apimachinery, by module path.
	Modules map[string]fs.FS
}

func (r Release) name() string { return fmt.Sprint("1.", r.Minor) }

// Import builds the model.
func Import(sources Sources) (model.API, error) {
	api, err := importSchema(sources.Schema)
	if err != nil {
		return nil, fmt.Errorf("provider schema: %w", err)
	}
	found := encodings{}
	for _, release := range sources.Releases {
		if err := mergeRelease(api, release, false, found); err != nil {
			return nil, fmt.Errorf("release 1.%d: %w", release.Minor, err)
		}
	}
	if err := mergeOverrides(api, sources.Overrides); err != nil {
		return nil, fmt.Errorf("overrides: %w", err)
	}
	found.mark(api) // the plugin omits what it did, whatever an addition declares
	for _, release := range sources.Additions {
		if err := mergeRelease(api, release, true, found); err != nil {
			return nil, fmt.Errorf("release 1.%d: %w", release.Minor, err)
		}
	}
	found.mark(api)
	if err := mergeDocs(api, sources.Docs); err != nil {
		return nil, fmt.Errorf("descriptions: %w", err)
	}
	return api, linkVersions(api)
}

// linkVersions makes the versions of a kind aliases of each other, and gives a
// removed version the scope of one that is still served.
func linkVersions(api model.API) error {
	versions := map[string][]string{}
	for _, module := range model.Names(api) {
		for name, object := range api[module].Objects {
			if object.Kind != nil && !object.List {
				versions[name] = append(versions[name], module)
			}
		}
	}
	var unscoped []string
	for _, name := range model.Names(versions) {
		for _, module := range versions[name] {
			kind := api[module].Objects[name].Kind
			for _, other := range versions[name] {
				if other != module {
					kind.Aliases = append(kind.Aliases, other)
				}
				if kind.Scope == "" {
					kind.Scope = api[other].Objects[name].Kind.Scope
				}
			}
			slices.Sort(kind.Aliases)
			kind.Aliases = slices.Compact(kind.Aliases)
			if kind.Scope == "" {
				unscoped = append(unscoped, module+":"+name)
			}
		}
	}
	if unscoped != nil {
		return fmt.Errorf("no source gives the scope of %v: add it to the overrides", unscoped)
	}
	return nil
}
