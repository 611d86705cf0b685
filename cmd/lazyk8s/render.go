package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/render"
)

type renderFlags struct {
	config      []string
	stack, out  string
	showSecrets bool
}

func newRenderCommand() *cobra.Command {
	var flags renderFlags
	cmd := &cobra.Command{
		Use:   "render [DIR]",
		Short: "Print a Pulumi Go program's Kubernetes objects as YAML",
		Long: `Build and run the Pulumi Go program in DIR, or in the current folder, and print
its Kubernetes objects as YAML, in an order that kubectl can apply.

It needs no Pulumi CLI, plugin, account or cluster, and keeps no state. An object
that needs a value from a cluster or a cloud is an error, and so are Helm charts
and kustomizations; use "pulumi preview" for those.`,
		Example: `  # Print the objects, with secrets redacted
  lazyk8s render ./infra

  # Use the values in Pulumi.prod.yaml, and override one
  lazyk8s render ./infra --stack prod --config replicas=5

  # Write one file for each object
  lazyk8s render ./infra --out manifests

  # Apply the objects without Pulumi
  lazyk8s render ./infra --show-secrets | kubectl apply -f -`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			return runRender(cmd, dir, flags)
		},
	}
	cmd.Flags().StringArrayVarP(&flags.config, "config", "c", nil, "set a configuration value as `KEY=VALUE`; may be repeated")
	cmd.Flags().StringVarP(&flags.stack, "stack", "s", "dev", "read configuration from Pulumi.`NAME`.yaml")
	cmd.Flags().StringVar(&flags.out, "out", "", "write one file for each object into `DIR` instead of printing")
	cmd.Flags().BoolVar(&flags.showSecrets, "show-secrets", false, "print secret values instead of [secret]")
	// These fail only for a flag that does not exist.
	cobra.CheckErr(errors.Join(
		cmd.MarkFlagDirname("out"),
		cmd.RegisterFlagCompletionFunc("config", cobra.NoFileCompletions),
		cmd.RegisterFlagCompletionFunc("stack", cobra.NoFileCompletions),
	))
	return cmd
}

func runRender(cmd *cobra.Command, dir string, flags renderFlags) error {
	if cmd.Flags().Changed("out") && flags.out == "" {
		return errors.New("--out needs a folder")
	}
	overrides := map[string]string{}
	for _, setting := range flags.config {
		key, value, ok := strings.Cut(setting, "=")
		if !ok || key == "" {
			return errors.New("--config needs KEY=VALUE") // the setting may be a secret, so it is not quoted
		}
		overrides[key] = value
	}
	stack, err := render.LoadStack(dir, flags.stack, overrides)
	if err != nil {
		return err
	}
	if !stack.HasProjectFile {
		stack.Warnings = append(stack.Warnings, dir+" has no Pulumi.yaml, so the project takes the folder's name")
	}
	if !stack.HasFile && cmd.Flags().Changed("stack") {
		stack.Warnings = append(stack.Warnings, stack.File+" does not exist, so the stack has no values of its own")
	}

	documents, err := render.Run(cmd.Context(), stack, flags.showSecrets, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if flags.out != "" {
		return render.WriteDir(cmd.Context(), flags.out, stack.Project, documents)
	}
	_, err = cmd.OutOrStdout().Write(render.Join(documents))
	return err
}
