package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	checks "github.com/lazyk8s/lazyk8s/internal/tool/check"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
)

type checkFlags struct {
	program *program.Options
	check   checks.Options
	format  string
	strict  bool
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [DIR | FILE... | -]",
		Short: "Find what the API server would refuse, with no cluster",
		Long: `Check the objects of a Pulumi Go program, or plain manifests, with the API server's
own validation code, and warn about objects that do not fit together.

A folder with a Pulumi.yaml or a main.go is run as a program; the default is the
current folder. In any other folder, every YAML and JSON file is read. "-" reads
standard input. The first run builds the validator, which takes a few minutes.

The exit code is 1 if there are errors or, with --strict, warnings. To silence a
warning for one object, give it the annotation "` + checks.IgnoreAnnotation + `: RULE".`,
		Example: `  # Check a program's production stack against the release that the cluster runs
  lazyk8s check ./infra --stack prod --kube-version 1.32

  # Check manifests whose CRDs are installed separately
  lazyk8s check deploy/*.yaml --crds ./crds

  # Check what another tool prints
  kubectl kustomize overlays/prod | lazyk8s check -`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"."}
			}
			return runCheck(cmd, args, flags)
		},
	}
	flags.program = addProgramFlags(cmd)
	set := cmd.Flags()
	set.StringArrayVar(&flags.check.CRDs, "crds", nil, "read CustomResourceDefinitions that the cluster has from a file, folder or URL `PATH`; may be repeated")
	set.StringVar(&flags.check.FeatureGates, "feature-gates", "", "the cluster's feature gates, as `NAME=true,...`")
	set.StringArrayVar(&flags.check.Ignore, "ignore", nil, "silence a warning as `RULE`, or for one object as RULE=KIND/[NAMESPACE/]NAME; may be repeated")
	set.StringVar(&flags.format, "format", "text", "print the findings in this `FORMAT`: text, json or sarif")
	set.BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	// It fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(checks.Formats)), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func runCheck(cmd *cobra.Command, args []string, flags checkFlags) error {
	write := checks.Formats[flags.format]
	if write == nil {
		return fmt.Errorf("--format is %q; use text, json or sarif", flags.format)
	}
	flags.check.KubeVersion, flags.check.Progress = flags.program.KubeVersion, cmd.ErrOrStderr()
	read := readManifestsToCheck
	if i := slices.IndexFunc(args, checks.IsProgram); i >= 0 && len(args) > 1 {
		return fmt.Errorf("%s is a Pulumi program, which must be checked on its own", args[i])
	} else if i >= 0 {
		read, flags.check.Dir = runProgramToCheck, args[0]
	}
	checker, err := checks.New(cmd.Context(), flags.check)
	if err != nil {
		return err
	}
	input, err := read(cmd, args, flags)
	if err != nil {
		return err
	}
	report, err := checker.Check(cmd.Context(), input)
	if err != nil {
		return err
	}
	if err := write(cmd.OutOrStdout(), report); err != nil {
		return err
	}
	switch {
	case report.Errors > 0:
		return errors.New("the check found errors")
	case !report.Passed(flags.strict):
		return errors.New("the check found warnings, and --strict is set")
	}
	return nil
}

func runProgramToCheck(cmd *cobra.Command, args []string, flags checkFlags) (checks.Input, error) {
	result, err := program.Run(cmd.Context(), args[0], *flags.program, cmd.ErrOrStderr())
	if err != nil {
		return checks.Input{}, err
	}
	return checks.Input{Objects: result.Objects}, nil
}

func readManifestsToCheck(cmd *cobra.Command, args []string, _ checkFlags) (checks.Input, error) {
	for _, name := range []string{"stack", "config", "values", "provider", "api-versions"} {
		if cmd.Flags().Changed(name) {
			return checks.Input{}, fmt.Errorf("--%s is for a Pulumi program, but the arguments name manifests", name)
		}
	}
	return checks.ReadManifests(cmd.Context(), args, cmd.InOrStdin())
}
