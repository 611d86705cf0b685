package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
	"github.com/lazyk8s/lazyk8s/internal/tool/render"
)

type renderFlags struct {
	program     *program.Options
	out         string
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
that needs a value from a cluster or a cloud is an error, unless you supply the
value with --values or pass --allow-unknown. To decrypt the stack's secrets, set
PULUMI_CONFIG_PASSPHRASE. Helm charts, Helm releases and kustomizations are
expanded as the provider would expand them.`,
		Example: `  # Print the objects, with secrets redacted
  lazyk8s render ./infra

  # Use the values in Pulumi.prod.yaml, and override one
  lazyk8s render ./infra --stack prod --config replicas=5

  # Take the outputs of a stack that the program refers to from its export
  pulumi stack export --stack acme/network/prod > network.json
  lazyk8s render ./infra --values network.json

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
	flags.program = addProgramFlags(cmd)
	cmd.Flags().StringVar(&flags.out, "out", "", "write one file for each object into `DIR` instead of printing")
	cmd.Flags().BoolVar(&flags.showSecrets, "show-secrets", false, "print secret values instead of [secret]")
	cobra.CheckErr(cmd.MarkFlagDirname("out")) // fails only for a flag that does not exist
	return cmd
}

func runRender(cmd *cobra.Command, dir string, flags renderFlags) error {
	if cmd.Flags().Changed("out") && flags.out == "" {
		return errors.New("--out needs a folder")
	}
	if err := projects.CheckOne(dir, flags.program.Stack); err != nil {
		return err
	}
	stderr := cmd.ErrOrStderr()
	result, err := program.Run(cmd.Context(), dir, *flags.program, stderr)
	if err != nil {
		return err
	}
	gaps := result.Gaps()
	accepted, err := gap.Policy{NeedsValues: true, NeedsSecrets: flags.showSecrets, AllowUnknown: flags.program.AllowUnknown}.Decide(gaps)
	if err != nil {
		return err
	}
	documents, err := render.Printer{ShowSecrets: flags.showSecrets}.Print(result.Objects)
	if err != nil {
		return err
	}
	var notes []string
	if flags.out != "" {
		notes, err = render.Dir{Path: flags.out, Project: result.Stack.Project, KeepOld: len(gaps) > 0}.Write(cmd.Context(), documents)
	} else {
		_, err = cmd.OutOrStdout().Write(render.Join(documents))
	}
	if err != nil {
		return err
	}

	for _, g := range accepted {
		if g.Field == "" { // a field shows its placeholder
			cmd.PrintErrln("warning:", g)
		}
	}
	for _, warning := range render.Warnings(documents) {
		cmd.PrintErrln("warning:", warning)
	}
	for _, note := range notes {
		cmd.PrintErrln(note)
	}
	noun := "objects"
	if len(documents) == 1 {
		noun = "object"
	}
	_, err = fmt.Fprintln(stderr, "rendered", len(documents), noun)
	return err
}
