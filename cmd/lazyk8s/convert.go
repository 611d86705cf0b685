package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/tool/convert"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
)

func newConvertCommand() *cobra.Command {
	var options convert.Options
	var folder convert.Folder
	cmd := &cobra.Command{
		Use:   "convert [FILE|DIR|URL|-]...",
		Short: "Turn Kubernetes YAML into a typed Go program",
		Long: `Turn Kubernetes manifests into Go code that declares the same objects, and print
it. With --out it is written to a folder, and an empty folder becomes a Pulumi
project. A folder is searched for .yaml, .yml and .json files. With no file, or
with -, standard input is read.

Comments are kept, and the names of other objects become Go references. Fields
that the server sets are left out. Secret values are never written: the program
reads them from configuration, and the commands that set them are printed.`,
		Example: `  # Print the Go for a manifest
  lazyk8s convert app.yaml

  # Start a project from a folder of manifests
  lazyk8s convert ./manifests --out infra

  # Add a package with a Deploy function to a project
  lazyk8s convert monitoring.yaml --out infra/monitoring --package monitoring

  # Adopt objects that already run in a cluster
  kubectl get deploy,svc -n shop -o yaml | lazyk8s convert --import --out infra`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			options.Warn = warnOn(cmd)
			folder.SDK.Version = gomod.CommandVersion()
			return runConvert(cmd, sources, folder, options)
		},
	}
	cmd.Flags().StringVar(&folder.Dir, "out", "", "write the files into `DIR` instead of printing")
	cmd.Flags().StringVar(&options.Package, "package", "main", "write the package `NAME`, with a Deploy function, instead of a program")
	cmd.Flags().BoolVar(&options.Import, "import", false, "adopt the live objects instead of creating them")
	cmd.Flags().BoolVar(&folder.Force, "force", false, "overwrite Go files in the --out folder")
	cmd.Flags().StringVar(&folder.SDK.Checkout, "replace", "", "in a new module, take lazyk8s from the checkout at `PATH`")
	cmd.Flags().BoolVar(&folder.NoTidy, "no-tidy", false, `in a new module, do not run "go mod tidy"`)
	cobra.CheckErr(errors.Join(
		cmd.MarkFlagDirname("out"),
		cmd.MarkFlagDirname("replace"),
		cmd.RegisterFlagCompletionFunc("package", cobra.NoFileCompletions),
	))
	return cmd
}

func runConvert(cmd *cobra.Command, sources []string, folder convert.Folder, options convert.Options) error {
	for _, flag := range []string{"out", "force", "replace", "no-tidy"} {
		if cmd.Flags().Changed(flag) && folder.Dir == "" {
			return fmt.Errorf("--%s needs a folder to write to: use --out DIR", flag)
		}
	}
	if len(sources) == 0 {
		sources = []string{"-"}
	}
	var objects []manifest.Object
	for _, source := range sources {
		info, err := os.Stat(source)
		isFolder := err == nil && info.IsDir()
		if isFolder {
			if err := convert.CheckFolder(source); err != nil {
				return err
			}
		}
		// A folder may also hold files such as Pulumi.yaml.
		read, err := readSource(cmd, source, manifest.Options{KeepSyntax: true, SkipNonObjects: isFolder})
		if err != nil {
			return err
		}
		objects = append(objects, read...)
	}

	var output []byte
	var secrets []convert.Secret
	var err error
	if folder.Dir == "" {
		output, secrets, err = convert.Source(objects, ".", options)
	} else {
		var paths []string
		paths, secrets, err = convert.Write(cmd.Context(), objects, folder, options)
		output = []byte(strings.Join(paths, "\n") + "\n")
	}
	if err != nil {
		return err
	}
	if _, err := cmd.OutOrStdout().Write(output); err != nil {
		return err
	}
	if len(secrets) > 0 {
		cmd.PrintErrln("The program reads its secret values from configuration. Set them in each stack:")
	}
	for _, secret := range secrets {
		cmd.PrintErrln("  " + secret.String())
	}
	return nil
}
