package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/api"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/upstream"
)

// importModel returns the files of the model, imported afresh from the pinned sources.
// It refuses a model that would break programs written against the one in the checkout.
func importModel(ctx context.Context) (map[string][]byte, error) {
	sources, err := readSources(ctx)
	if err != nil {
		return nil, err
	}
	imported, err := upstream.Import(sources)
	if err != nil {
		return nil, err
	}
	current, err := api.Load()
	if err != nil {
		return nil, err
	}
	if breaks := model.Breaks(current, imported); breaks != nil {
		return nil, fmt.Errorf("the new model would break existing programs, so keep the old facts in %s:\n\t%s",
			overridesFile, strings.Join(breaks, "\n\t"))
	}
	return imported.Files()
}

func readSources(ctx context.Context) (sources upstream.Sources, _ error) {
	pins, err := gen.ReadPins()
	if err != nil {
		return sources, err
	}
	if sources.Overrides, err = os.ReadFile(overridesFile); err != nil {
		return sources, err
	}
	if sources.Docs, err = os.ReadFile(docsFile); err != nil {
		return sources, err
	}
	provider, err := upstream.Download(ctx, pins.Provider)
	if err != nil {
		return sources, err
	}
	if sources.Schema, err = fs.ReadFile(provider, "cmd/pulumi-resource-kubernetes/schema.json"); err != nil {
		return sources, err
	}
	if sources.Releases, err = downloadReleases(ctx, pins.Releases); err != nil {
		return sources, err
	}
	sources.Additions, err = downloadReleases(ctx, pins.Additions)
	return sources, err
}

func downloadReleases(ctx context.Context, versions []string) (releases []upstream.Release, err error) {
	for _, version := range versions {
		release := upstream.Release{Modules: map[string]fs.FS{}}
		if _, err := fmt.Sscanf(version, "v0.%d.", &release.Minor); err != nil {
			return nil, fmt.Errorf("%s: %q is not a version of k8s.io/api, such as v0.38.0", sourcesFile, version)
		}
		for _, module := range []string{"k8s.io/api", "k8s.io/apimachinery"} {
			if release.Modules[module], err = upstream.Download(ctx, module+"@"+version); err != nil {
				return nil, err
			}
		}
		releases = append(releases, release)
	}
	return releases, nil
}
