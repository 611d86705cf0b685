package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/module"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version of lazyk8s, and the commit that it was built from",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "lazyk8s version %s\ncommit %s\n", version(), commitOf(cmd.Context(), buildInfo()))
			return err
		},
	}
}

func buildInfo() *debug.BuildInfo {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(info, new(debug.BuildInfo))
}

// version returns the module version that the go command recorded in the executable.
func version() string { return cmp.Or(buildInfo().Main.Version, "(devel)") }

// commitOf returns the commit of a build, or says why it is unknown.
func commitOf(ctx context.Context, info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	source := cmp.Or(info.Main.Replace, &info.Main)
	switch commit := settings["vcs.revision"]; {
	case source.Sum != "":
		return downloadedCommit(ctx, source)
	case commit == "" || source != &info.Main:
		return `unknown, because the go command recorded none; "go install -buildvcs=true ./cmd/lazyk8s" in a clone does`
	case settings["vcs.modified"] == "true":
		return commit + ", with uncommitted changes"
	default:
		return commit
	}
}

func downloadedCommit(ctx context.Context, m *debug.Module) string {
	if commit, err := module.PseudoVersionRev(m.Version); err == nil {
		return commit
	}
	// The executable has only the tag, but the module cache knows where that pointed.
	offline := gocmd.Go{Dir: os.TempDir(), Env: []string{"GOPROXY=off", "GONOPROXY=none", "GOWORK=off", "GOFLAGS=-mod=readonly"}}
	commit, _ := offline.Output(ctx, "list", "-m", "-f", "{{with .Origin}}{{.Hash}}{{end}}", m.Path+"@"+m.Version)
	return cmp.Or(strings.TrimSpace(string(commit)), "tagged "+m.Version)
}
