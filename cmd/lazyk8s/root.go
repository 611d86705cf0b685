package main

import (
	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lazyk8s",
		Short: "Tools for Pulumi Go programs that deploy to Kubernetes",
		Long: `Tools for Pulumi Go programs that deploy to Kubernetes.

Results go to standard output and messages to standard error.
The exit code is 0 on success, 1 on any failure, and 130 after an interrupt.
diff and build --compare exit with 1 if they find a difference, and with 2 on failure.`,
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
		newInitCommand(),
		newMigrateCommand(),
		newRenderCommand(),
		newTestCommand(),
		newVersionCommand(),
	)
	return root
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
