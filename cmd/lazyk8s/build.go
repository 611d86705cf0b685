package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
)

type buildFlags struct {
	output, why  string
	run, verbose bool
	launcher     *launcherFlags
	compare      *compareFlags
}

func newBuildCommand() *cobra.Command {
	var flags buildFlags
	cmd := &cobra.Command{
		Use:   "build [DIR | DIR/...]",
		Short: "Compile a Pulumi program with only the parts of its SDKs that it uses",
		Long: `Compile the Pulumi Go program in DIR, or in the current folder, against copies of
its providers' SDKs that hold only the declarations it can reach. The program sends
the same requests as one from "go build". Your source and go.mod are not changed.

With --enable, "pulumi preview" and "pulumi up" build this way from then on.
Set LAZYK8S_SLIM=off to build with the whole SDKs.`,
		Example: `  # Make Pulumi build this way, and undo that
  lazyk8s build --enable
  lazyk8s build --disable

  # Write an executable to ship, with optimised code
  GOFLAGS=-gcflags=all= lazyk8s build ./infra -o bin/infra

  # Build both ways, measure each, and check that they send the same requests
  lazyk8s build --compare

  # Find out why a type is compiled
  lazyk8s build --why ec2.VpcOutput`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runBuild(cmd, append(args, ".")[0], flags)
		},
	}
	flags.launcher, flags.compare = addLauncherFlags(cmd), addCompareFlags(cmd)
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the executable to `FILE` instead of the cache")
	cmd.Flags().StringVar(&flags.why, "why", "", "say why the declaration with this `NAME` is kept, and build nothing")
	cmd.Flags().BoolVar(&flags.run, "run", false, "build the package in DIR and run it; the script that --enable writes uses this")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "say how much of the SDKs was kept, and why")
	cmd.MarkFlagsMutuallyExclusive("output", "enable", "disable", "run", "why", "compare")
	return cmd
}

func runBuild(cmd *cobra.Command, dir string, flags buildFlags) error {
	if flags.run { // Pulumi has already gone to the program's folder, and would show progress as diagnostics
		program, err := build.Cached(cmd.Context(), build.Options{Dir: dir, Stderr: cmd.ErrOrStderr(), NoProgress: true})
		if err != nil {
			return err
		}
		if err := cmd.Context().Err(); err != nil {
			program.Release()
			return err
		}
		return program.Exec()
	}
	for name, value := range map[string]string{"output": "a file", "why": "a name"} {
		switch flag := cmd.Flags().Lookup(name); {
		case flag.Changed && flag.Value.String() == "":
			return fmt.Errorf("--%s needs %s", name, value)
		case flag.Changed && projects.IsPattern(dir):
			return fmt.Errorf("--%s takes one program; name its folder instead of %s", name, dir)
		}
	}
	if err := flags.compare.prepare(cmd); err != nil {
		return err
	}
	dirs, err := projects.Dirs([]string{dir})
	if err != nil {
		return err
	}
	if !projects.IsPattern(dir) {
		return buildOne(cmd, dir, flags)
	}
	var failures []error
	for _, dir := range dirs {
		cmd.PrintErrln(dir)
		if err := buildOne(cmd, dir, flags); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", dir, err))
		}
	}
	return errors.Join(failures...)
}

func buildOne(cmd *cobra.Command, dir string, flags buildFlags) error {
	if flags.compare.isSet {
		return flags.compare.run(cmd, dir)
	}
	if flags.launcher.isSet() {
		return flags.launcher.apply(cmd, dir)
	}
	_, programDir, err := project.Locate(dir)
	if err != nil {
		return err
	}
	ctx, opts := cmd.Context(), build.Options{Dir: programDir, Stderr: cmd.ErrOrStderr()}
	var summary build.Summary
	switch {
	case flags.why != "":
		answers, err := build.Why(ctx, opts, flags.why)
		for _, answer := range answers {
			cmd.Println(answer)
		}
		return err
	case flags.output != "":
		summary, err = build.To(ctx, opts, flags.output)
	default:
		var program build.Program
		if program, err = build.Cached(ctx, opts); err == nil {
			summary = program.Summary
			program.Release()
		}
	}
	if err == nil && flags.verbose && summary.Outputs > 0 {
		cmd.PrintErrf("Kept %d of %d Output types.\n", summary.KeptOutputs, summary.Outputs)
		for _, doubt := range summary.Doubts {
			cmd.PrintErrln("note:", doubt)
		}
	}
	return err
}
