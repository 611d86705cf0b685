package main

import (
	"errors"
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/launcher"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/slim"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
)

type buildFlags struct {
	output                        string
	enable, disable, run, verbose bool
}

func newBuildCommand() *cobra.Command {
	var flags buildFlags
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Compile a Pulumi program with only the parts of the SDK that it uses",
		Long: `Compile the Pulumi Go program in DIR, or in the current folder, against a copy of
the SDK that holds only the declarations it can reach. The program sends the same
requests as one from "go build". Your source and go.mod are not changed.

With --enable, "pulumi preview" and "pulumi up" build this way from then on.`,
		Example: `  # Make Pulumi build this way, and undo that
  lazyk8s build --enable
  lazyk8s build --disable

  # Write the executable to a file
  lazyk8s build ./infra -o bin/infra`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runBuild(cmd, append(args, ".")[0], flags)
		},
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the executable to `FILE` instead of the cache")
	cmd.Flags().BoolVar(&flags.enable, "enable", false, "make Pulumi build the program this way")
	cmd.Flags().BoolVar(&flags.disable, "disable", false, "undo --enable")
	cmd.Flags().BoolVar(&flags.run, "run", false, "build the package in DIR and run it; the script that --enable writes uses this")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "say how much of the SDK was kept, and why")
	cmd.MarkFlagsMutuallyExclusive("output", "enable", "disable", "run")
	return cmd
}

func runBuild(cmd *cobra.Command, dir string, flags buildFlags) error {
	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	if flags.run { // Pulumi has already gone to the program's folder
		program, err := build.Cached(ctx, dir, stderr)
		if err != nil {
			return err
		}
		return program.Exec()
	}
	file, programDir, err := project.Locate(dir)
	if err != nil {
		return err
	}

	var summary slim.Summary
	switch {
	case (flags.enable || flags.disable) && file == "":
		return fmt.Errorf("%s has no Pulumi.yaml; run this in a Pulumi project's folder", dir)
	case flags.enable:
		return enable(cmd, launcher.Project{File: file, ProgramDir: programDir})
	case flags.disable:
		return disable(cmd, launcher.Project{File: file, ProgramDir: programDir})
	case flags.output != "":
		summary, err = build.To(ctx, programDir, flags.output, stderr)
	case cmd.Flags().Changed("output"):
		return errors.New("--output needs a file")
	default:
		var program build.Program
		if program, err = build.Cached(ctx, programDir, stderr); err == nil {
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

func enable(cmd *cobra.Command, p launcher.Project) error {
	if err := p.Enable(cmd.Context()); err != nil {
		return err
	}
	cmd.PrintErrf("Pulumi now builds this program with lazyk8s. Commit %s, and the scripts %s and %[2]s.cmd.\n", p.File, launcher.Name)
	if _, err := exec.LookPath("lazyk8s"); err != nil {
		cmd.PrintErrln(`note: lazyk8s is not on your PATH. Builds stay ordinary unless it is there, or is a tool of the module ("go get -tool").`)
	}
	return nil
}

func disable(cmd *cobra.Command, p launcher.Project) error {
	outcome, err := p.Disable(cmd.Context())
	switch {
	case err != nil:
	case outcome == launcher.NotEnabled:
		cmd.PrintErrf("%s does not build with lazyk8s, so it is unchanged.\n", p.File)
	case outcome == launcher.Rewritten:
		cmd.PrintErrf("Pulumi builds this program itself again. The runtime setting had been edited since --enable, so only the binary option was taken out: check %s.\n", p.File)
	default:
		cmd.PrintErrln("Pulumi builds this program itself again.")
	}
	return err
}
