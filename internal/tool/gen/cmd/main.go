// Command cmd maintains the SDK's generated files. Run it from the repository's root:
//
//	go run ./internal/tool/gen/cmd import     rebuild the model from the pinned sources
//	go run ./internal/tool/gen/cmd generate   rebuild the Go packages from the model
//
// With -check it writes nothing, and fails if anything would change.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/lazyk8s/lazyk8s/internal/sdk/self"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/emit"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/write"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

const (
	sourcesFile   = "internal/tool/gen/sources.yaml"
	overridesFile = "internal/tool/gen/overrides.yaml"
	docsFile      = "internal/tool/gen/docs.yaml"
	pluginFile    = "pulumi-plugin.json"
	modelDir      = "internal/tool/gen/api"
)

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if anything would change")
	flag.Parse()
	if err := run(flag.Arg(0), *check); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(step string, check bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	changes, err := plan(ctx, step)
	if err != nil {
		return err
	}
	if check && len(changes) > 0 {
		return fmt.Errorf("%d files are stale, among them %s: run `make %s`", len(changes), changes[0].Path, step)
	}
	return atomicfs.Apply(ctx, changes)
}

func plan(ctx context.Context, step string) ([]atomicfs.Change, error) {
	switch step {
	case "import":
		files, err := importModel(ctx)
		if err != nil {
			return nil, err
		}
		return write.Owner{Suffix: ".yaml", Header: model.FileHeader}.Plan(modelDir, files)
	case "generate":
		api, err := model.Load(os.DirFS(modelDir))
		if err != nil {
			return nil, err
		}
		if len(api) == 0 {
			return nil, fmt.Errorf("no model in %s: run this from the repository's root", modelDir)
		}
		version, err := pluginVersion()
		if err != nil {
			return nil, err
		}
		files, err := emit.SDK(api, version)
		if err != nil {
			return nil, err
		}
		return write.Owner{Suffix: self.GeneratedSuffix, Header: emit.SDKHeader}.Plan(".", files)
	}
	return nil, errors.New("usage: go run ./internal/tool/gen/cmd [-check] import|generate")
}

func pluginVersion() (string, error) {
	text, err := os.ReadFile(pluginFile)
	if err != nil {
		return "", err
	}
	var plugin struct{ Version string }
	if err := json.Unmarshal(text, &plugin); err != nil {
		return "", fmt.Errorf("%s: %w", pluginFile, err)
	}
	return plugin.Version, nil
}
