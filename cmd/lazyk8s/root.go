package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lazyk8s",
		Short: "Tools for Pulumi Go programs that deploy to Kubernetes",
		Long: `Tools for Pulumi Go programs that deploy to Kubernetes.

Results go to standard output and messages to standard error.
The exit code is 0 on success, 1 on any failure, and 130 after an interrupt.
Only diff differs: it exits with 1 if it finds a change, and with 2 on failure.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newBuildCommand(),
		newCheckCommand(),
		newConvertCommand(),
		newDiffCommand(),
		newExplainCommand(),
		newGenCommand(),
		newMigrateCommand(),
		newRenderCommand(),
		newVersionCommand(),
	)
	return root
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version of lazyk8s",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run: func(cmd *cobra.Command, _ []string) {
			cmd.Println(cmd.Root().Name(), "version", cmd.Root().Version)
		},
	}
}

// version returns the module version that the Go tool recorded in the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// A runError is the failure of a command that was called correctly.
// Any other error is a mistake in the command line, and earns a pointer to the help.
type runError struct{ error }

func (e runError) Unwrap() error { return e.error }

// markRunErrors makes cmd and its subcommands return their failures as a runError.
func markRunErrors(cmd *cobra.Command) {
	if runE := cmd.RunE; runE != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := runE(cmd, args); err != nil {
				return runError{err}
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		markRunErrors(sub)
	}
}

func completeOneFolder(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveFilterDirs
}
