package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	checks "github.com/lazyk8s/lazyk8s/internal/tool/check"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
)

type checkFlags struct {
	program *program.Options
	check   checks.Options
	format  string
	stacks  *[]string
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [DIR... | ./... | FILE... | -]",
		Short: "Find what the API server would refuse, with no cluster",
		Long: `Check the objects of a Pulumi Go program, or plain manifests, with the API server's
own validation code, and warn about objects that do not fit together.

A folder with a Pulumi.yaml or a main.go is run as a program; the default is the
current folder. "./..." means every project below, with every stack that has a
file. In any other folder, every YAML and JSON file is read. "-" reads standard
input. The first run builds the validator, which takes a few minutes.

The exit code is 1 if there are errors or objects may be missing. With --strict,
it is also 1 for a warning, and for whatever could not be checked. To silence a
warning for one object, give it the annotation "` + checks.IgnoreAnnotation + `: RULE".`,
		Example: `  # Check a program's production stack against the release that the cluster runs
  lazyk8s check ./infra --stack prod --kube-version 1.32

  # Check every stack of every project in the repository
  lazyk8s check ./... --strict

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
	flags.program, flags.stacks = addRunFlags(cmd), addStacksFlag(cmd)
	set := cmd.Flags()
	set.StringArrayVar(&flags.check.CRDs, "crds", nil, "read CustomResourceDefinitions that the cluster has from a file, folder or URL `PATH`; may be repeated")
	set.StringVar(&flags.check.FeatureGates, "feature-gates", "", "the cluster's feature gates, as `NAME=true,...`")
	set.StringArrayVar(&flags.check.Ignore, "ignore", nil, "silence a warning as `RULE`, or for one object as RULE=KIND/[NAMESPACE/]NAME; may be repeated")
	set.StringVar(&flags.format, "format", "text", "print the findings in this `FORMAT`: text, json or sarif")
	set.BoolVar(&flags.check.Policy.Strict, "strict", false, "fail on warnings too, and on any object or value that could not be checked")
	// It fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(checks.Formats)), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func runCheck(cmd *cobra.Command, args []string, flags checkFlags) error {
	write := checks.Formats[flags.format]
	if write == nil {
		return fmt.Errorf("--format is %q; use text, json or sarif", flags.format)
	}
	flags.check.KubeVersion, flags.check.Policy.AllowUnknown = flags.program.KubeVersion, flags.program.AllowUnknown
	flags.check.Progress = cmd.ErrOrStderr()
	isProgram := func(arg string) bool { return projects.IsPattern(arg) || checks.IsProgram(arg) }
	check := checkManifests
	if i := slices.IndexFunc(args, isProgram); i >= 0 {
		if j := slices.IndexFunc(args, func(arg string) bool { return !isProgram(arg) }); j >= 0 {
			return fmt.Errorf("%s is a Pulumi program and %s is not; check programs and manifests in separate commands", args[i], args[j])
		}
		check = checkPrograms
	}
	checker, err := checks.New(cmd.Context(), flags.check)
	if err != nil {
		return err
	}
	report, err := check(cmd, checker, args, flags)
	if err != nil {
		return err
	}
	if err := write(cmd.OutOrStdout(), report); err != nil {
		return err
	}
	return report.Err()
}

func checkPrograms(cmd *cobra.Command, checker *checks.Checker, args []string, flags checkFlags) (*checks.Report, error) {
	chosen, err := projects.Select(args, *flags.stacks)
	if err != nil {
		return nil, err
	}
	for _, p := range chosen {
		flags.program.SecretNames = append(flags.program.SecretNames, p.SecretNames(flags.program.Options)...)
	}
	outcomes := projects.Run(cmd.Context(), chosen, cmd.ErrOrStderr(),
		func(_ context.Context, dir string, _ io.Writer) (*program.Program, error) {
			return program.New(dir, nil), nil
		},
		func(ctx context.Context, p *program.Program, target projects.Target, stderr io.Writer) (*checks.Report, error) {
			opts := *flags.program
			opts.Stack = target.Stack
			result, err := p.Run(ctx, opts, stderr)
			if err != nil {
				return nil, err
			}
			return checker.In(target.Dir, stderr).Check(ctx, checks.InputOf(result.Result, projects.File(target.Dir)))
		})
	if err := cmd.Context().Err(); err != nil {
		return nil, err
	}
	for _, p := range chosen {
		if len(p.Others) > 0 {
			cmd.PrintErrf("note: only stack %s of %s is checked, and not %s. Choose stacks with --stack, or check them all with %s\n",
				project.DefaultStack, p.Dir, strings.Join(p.Others, ", "), projects.Pattern(p.Dir))
		}
	}
	if len(outcomes) == 1 && !slices.ContainsFunc(args, projects.IsPattern) {
		return outcomes[0].Result, outcomes[0].Err
	}
	var parts []checks.Part
	for _, o := range outcomes {
		parts = append(parts, checks.Part{Origin: checks.Origin{Project: o.Dir, Stack: o.StackName()}, File: projects.File(o.Dir), Report: o.Result, Err: o.Err})
	}
	return checker.Combine(parts), nil
}

func checkManifests(cmd *cobra.Command, checker *checks.Checker, args []string, _ checkFlags) (*checks.Report, error) {
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			if err := projects.CheckNoneBelow(arg); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range []string{"stack", "config", "values", "provider", "api-versions"} {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("--%s is for a Pulumi program, but the arguments name manifests", name)
		}
	}
	input, err := checks.ReadManifests(cmd.Context(), args, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	return checker.Check(cmd.Context(), input)
}
