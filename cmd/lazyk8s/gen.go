package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/folder"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/crd"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/atomicfs"
)

func newGenCommand() *cobra.Command {
	var (
		out     string
		options crd.Options
	)
	cmd := &cobra.Command{
		Use:   "gen --out DIR FILE|DIR|URL|- ...",
		Short: "Generate typed Go packages from CustomResourceDefinitions",
		Long: `Generate typed Go packages from CustomResourceDefinitions (CRDs). Each API version
that a CRD serves becomes the package DIR/GROUP/VERSION in your module, and the
command prints its import path.

A folder is searched for .yaml, .yml and .json files, and - is standard input.
Objects that are not CRDs are skipped, so you can pass an operator's whole install file.

Each run replaces what earlier runs generated in DIR, so name all the sources and kinds
every time. The command warns of each kind that it removes. It never changes your own
files, and it writes nothing if the input has an error.`,
		Example: `  # From a folder, and from an operator's install file
  lazyk8s gen --out crds ./manifests https://example.com/operator/install.yaml

  # Only two kinds of a large operator
  lazyk8s gen --out crds --kind ServiceMonitor,PrometheusRule bundle.yaml

  # From a cluster
  kubectl get crd certificates.cert-manager.io -o yaml | lazyk8s gen --out crds -`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, sources []string) error { return runGen(cmd, sources, out, options) },
	}
	cmd.Flags().StringVar(&out, "out", "", "write the packages below `DIR`, which is inside your Go module")
	cmd.Flags().StringSliceVar(&options.Kinds, "kind", nil, "generate only this `KIND` or KIND.GROUP; repeat the flag, or use commas, for several")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("out"), cmd.MarkFlagDirname("out")))
	return cmd
}

func warnOn(cmd *cobra.Command) func(message string) {
	return func(message string) { cmd.PrintErrln("warning:", message) }
}

// readCRDs reads the sources that gen and explain take CRDs from.
func readCRDs(cmd *cobra.Command, sources []string) ([]manifest.Object, error) {
	var objects []manifest.Object
	for _, source := range sources {
		read, err := readSource(cmd, source, manifest.Options{SkipNonObjects: true})
		if err != nil {
			return nil, err
		}
		objects = append(objects, read...)
	}
	return objects, nil
}

func runGen(cmd *cobra.Command, sources []string, out string, options crd.Options) error {
	if out == "" {
		return errors.New("--out needs a folder")
	}
	if cmd.Flags().Changed("kind") && len(options.Kinds) == 0 {
		return errors.New("--kind needs the name of a kind")
	}
	options.Warn = warnOn(cmd)
	objects, err := readCRDs(cmd, sources)
	if err != nil {
		return err
	}
	plan, err := options.Generate(objects, out)
	if err != nil {
		return err
	}
	if err := atomicfs.Apply(cmd.Context(), plan.Changes); err != nil {
		return err
	}
	for _, change := range plan.Changes {
		if change.Remove {
			cmd.PrintErrln("removed", change.Path)
		}
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(plan.Packages, "\n"))
	return err
}

func readSource(cmd *cobra.Command, source string, options manifest.Options) ([]manifest.Object, error) {
	options.Warn = warnOn(cmd)
	if source == "-" {
		const label = "standard input"
		text, err := manifest.ReadAll(label, cmd.InOrStdin())
		if err != nil {
			return nil, err
		}
		return manifest.Decode(label, text, options)
	}
	files := []string{source}
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		if files, err = folder.Manifests(source); err != nil {
			return nil, err
		} else if len(files) == 0 {
			return nil, fmt.Errorf("%s holds no .yaml, .yml or .json file", source)
		}
	}
	return manifest.Read(cmd.Context(), manifest.Sources{Files: files}, options)
}
