package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/upstream"
)

// importModel returns the files of the model, imported afresh from the pinned sources.
func importModel(ctx context.Context) (map[string][]byte, error) {
	var pins struct {
		Provider string
		Releases []string
	}
	text, err := os.ReadFile(sourcesFile)
	if err != nil {
		return nil, err
	}
	if err := model.Unmarshal(text, &pins); err != nil {
		return nil, fmt.Errorf("%s: %w", sourcesFile, err)
	}
	var sources upstream.Sources
	if sources.Overrides, err = os.ReadFile(overridesFile); err != nil {
		return nil, err
	}
	provider, err := download(ctx, pins.Provider)
	if err != nil {
		return nil, err
	}
	if sources.Schema, err = fs.ReadFile(provider, "cmd/pulumi-resource-kubernetes/schema.json"); err != nil {
		return nil, err
	}
	for _, version := range pins.Releases {
		release := upstream.Release{Modules: map[string]fs.FS{}}
		if _, err := fmt.Sscanf(version, "v0.%d.", &release.Minor); err != nil {
			return nil, fmt.Errorf("%s: %q is not a version of k8s.io/api", sourcesFile, version)
		}
		for _, module := range []string{"k8s.io/api", "k8s.io/apimachinery"} {
			if release.Modules[module], err = download(ctx, module+"@"+version); err != nil {
				return nil, err
			}
		}
		sources.Releases = append(sources.Releases, release)
	}
	api, err := upstream.Import(sources)
	if err != nil {
		return nil, err
	}
	return api.Files()
}

func download(ctx context.Context, module string) (fs.FS, error) {
	command := exec.CommandContext(ctx, "go", "mod", "download", "-json", module)
	command.Dir = os.TempDir() // Inside the checkout it would add to go.sum.
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("downloading %s: %w\n%s", module, err, output)
	}
	var result struct{ Dir string }
	if err := json.Unmarshal(output, &result); err != nil {
		return nil, fmt.Errorf("downloading %s: %w", module, err)
	}
	return os.DirFS(filepath.Clean(result.Dir)), nil
}
