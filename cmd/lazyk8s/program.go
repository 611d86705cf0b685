package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/kubeversion"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
)

// addProgramFlags adds the flags of a command that runs a Pulumi program, and returns the options that they set.
func addProgramFlags(cmd *cobra.Command) *program.Options {
	opts := addRunFlags(cmd)
	cmd.Flags().StringVarP(&opts.Stack, "stack", "s", "", "read configuration from Pulumi.`NAME`.yaml (default dev)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("stack", completeStacks)) // fails only for a flag that does not exist
	return opts
}

// addRunFlags is [addProgramFlags] without --stack, for a command that takes several.
func addRunFlags(cmd *cobra.Command) *program.Options {
	opts, flags := new(program.Options), cmd.Flags()
	flags.StringArrayVarP(&opts.Config, "config", "c", nil, "set a configuration value as `KEY=VALUE`; may be repeated")
	flags.BoolVar(&opts.Path, "path", false, "take each --config key as a path into a structured value, such as db.hosts[0]")
	flags.StringArrayVar(&opts.Values, "values", nil, "read what only a cluster or cloud knows from a stack export or YAML `FILE`; may be repeated")
	flags.BoolVar(&opts.AllowUnknown, "allow-unknown", false, "go on when a value can only come from a cluster or cloud")
	flags.StringVar(&opts.Provider, "provider", "", "take only the objects of the Kubernetes provider with this `NAME`")
	flags.StringVar(&opts.KubeVersion, "kube-version", "", "the cluster's Kubernetes `VERSION` (default "+kubeversion.Default()+")")
	flags.StringSliceVar(&opts.APIVersions, "api-versions", nil, "tell Helm charts that the cluster also serves `GROUP/VERSION[/KIND]`; may be repeated")
	// These fail only for a flag that does not exist.
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("config", cobra.NoFileCompletions),
		cmd.RegisterFlagCompletionFunc("kube-version", cobra.NoFileCompletions),
		cmd.RegisterFlagCompletionFunc("api-versions", cobra.NoFileCompletions),
		cmd.RegisterFlagCompletionFunc("provider", cobra.NoFileCompletions),
	))
	return opts
}
