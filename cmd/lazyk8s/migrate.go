package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/migrate"
)

type migrateFlags struct {
	migrate.Options
	dryRun bool
}

func newMigrateCommand() *cobra.Command {
	var flags migrateFlags
	cmd := &cobra.Command{
		Use:   "migrate [DIR]",
		Short: "Switch a Go module from the official Kubernetes SDK to lazyk8s, or back",
		Long: `Switch a Go module from the official Pulumi Kubernetes SDK to lazyk8s, or back
with --reverse. DIR is the folder that holds go.mod, and defaults to the current
folder. If it holds a go.work, every module of that workspace is switched.

The command rewrites imports, updates go.mod as "go mod tidy" would, and names
each version that it has to raise. If any step fails, no file is changed.
Comments, formatting, line ends and file modes are kept.

Lines that you must change by hand are listed on standard error as
"file:line: message". They do not change the exit code.
Afterwards, run "pulumi preview". It should show no changes.`,
		Example: `  # See the changes first
  lazyk8s migrate --dry-run

  # Switch, taking lazyk8s from a checkout
  lazyk8s migrate --replace ../lazyk8s

  # Take the module in infra back to the official SDK
  lazyk8s migrate --reverse infra`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				flags.Dir = args[0]
			}
			flags.Source.Version, flags.Progress = gomod.CommandVersion(), cmd.ErrOrStderr()
			return runMigrate(cmd, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the changes as a diff and write nothing")
	cmd.Flags().BoolVar(&flags.Reverse, "reverse", false, "go back to the official SDK")
	cmd.Flags().StringVar(&flags.Source.Checkout, "replace", "", "take lazyk8s from the checkout at `PATH`, with a replace directive")
	cmd.Flags().BoolVar(&flags.NoTidy, "no-tidy", false, `do not run "go mod tidy"`)
	cmd.MarkFlagsMutuallyExclusive("reverse", "replace")
	cobra.CheckErr(cmd.MarkFlagDirname("replace"))
	return cmd
}

func runMigrate(cmd *cobra.Command, flags migrateFlags) error {
	plan, err := migrate.Prepare(cmd.Context(), flags.Options)
	switch {
	case err != nil:
	case flags.dryRun:
		_, err = io.WriteString(cmd.OutOrStdout(), plan.Diff())
	default:
		err = plan.Apply(cmd.Context())
	}
	if err != nil {
		return fmt.Errorf("the migration stopped, and nothing was changed:\n%w", err)
	}
	printMigration(cmd, flags, plan)
	return nil
}

func printMigration(cmd *cobra.Command, flags migrateFlags, plan *migrate.Plan) {
	switch {
	case len(plan.Raised) == 0:
	case flags.NoTidy:
		cmd.PrintErrln(`These versions are too old for the new SDK, and "go mod tidy" will raise them:`)
	case flags.dryRun:
		cmd.PrintErrln("These versions are too old for the new SDK, and would be raised:")
	default:
		cmd.PrintErrln("These versions were too old for the new SDK, and have been raised:")
	}
	for _, raise := range plan.Raised {
		cmd.PrintErrln(" ", raise)
	}
	for _, finding := range plan.Findings {
		cmd.PrintErrln(finding)
	}
	for _, note := range plan.Notes {
		cmd.PrintErrln("note:", note)
	}
	if plan.Blocked != nil {
		cmd.PrintErrf("warning: Without --dry-run, the migration would stop and change nothing:\n%v\n", plan.Blocked)
	}
	if flags.dryRun {
		cmd.PrintErrf("Files to change: %d. Lines to check by hand: %d.\n", plan.Files(), len(plan.Findings))
		return
	}
	cmd.PrintErrf("Files changed: %d. Lines to check by hand: %d.\n", plan.Files(), len(plan.Findings))
	if plan.Files() == 0 {
		return
	}
	cmd.PrintErrln(`Next, run "pulumi preview". It should show no changes.`)
	if !flags.Reverse {
		cmd.PrintErrln(`To make every preview and update build faster, run "lazyk8s build --enable" in the folder with Pulumi.yaml.`)
	}
}
