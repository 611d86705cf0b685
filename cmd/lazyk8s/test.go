package main

import (
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/build"
)

// An exitCode is the result of a command that has run another, which has already said what went wrong.
type exitCode int

func (code exitCode) Error() string { return "exit code " + strconv.Itoa(int(code)) }

func newTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test [go test's arguments]",
		Short: "Run go test with only the parts of the SDKs that the tests use",
		Long: `Run "go test" against slim copies of the providers' SDKs, as "lazyk8s build" makes
them. The flags, output, caching and exit code are those of "go test".
The tests of all the named packages share one copy.`,
		Example: `  lazyk8s test ./...
  lazyk8s test -run TestNetwork -v`,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && slices.Contains([]string{"-h", "-help", "--help"}, args[0]) {
				return cmd.Help()
			}
			code, err := build.Test(cmd.Context(), build.Options{Dir: ".", Stderr: cmd.ErrOrStderr(), NoProgress: true}, args, cmd.OutOrStdout())
			if err == nil && code != 0 {
				return exitCode(code)
			}
			return err
		},
	}
}
