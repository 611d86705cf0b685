package main

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/migrate"
)

type migrateFlags struct {
	migrate.Options
	dryRun, noTidy bool
}

func newMigrateCommand() *cobra.Command {
	var flags migrateFlags
	cmd := &cobra.Command{
		Use:   "migrate [DIR]",
		Short: "Switch a Go module from the official Kubernetes SDK to lazyk8s, or back",
		Long: `Switch the Go module in DIR (default: the current folder) from the official
Pulumi Kubernetes SDK to lazyk8s, or back with --reverse.

It rewrites imports, moves Patch names to their patch packages, updates go.mod
and runs "go mod tidy". Comments, formatting, line ends and file modes are kept.
If any Go file cannot be parsed or rewritten, nothing is changed. Vendor folders,
testdata and nested modules are left alone.

What needs a person is listed on standard error as "file:line: message", and does
not change the exit code. Run "pulumi preview" afterwards: it should show no changes.`,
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
			flags.Version = downloadableVersion(debug.ReadBuildInfo())
			return runMigrate(cmd, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the changes as a diff and write nothing")
	cmd.Flags().BoolVar(&flags.Reverse, "reverse", false, "go back to the official SDK")
	cmd.Flags().StringVar(&flags.Replace, "replace", "", "take lazyk8s from the checkout at `PATH`, with a replace directive")
	cmd.Flags().BoolVar(&flags.noTidy, "no-tidy", false, `do not run "go mod tidy"`)
	cmd.MarkFlagsMutuallyExclusive("reverse", "replace")
	cobra.CheckErr(cmd.MarkFlagDirname("replace"))
	return cmd
}

// downloadableVersion returns the version that the command was installed at, if it was.
// A build from a checkout has no checksum, and its version may exist nowhere else.
func downloadableVersion(info *debug.BuildInfo, ok bool) string {
	if !ok || info.Main.Sum == "" || info.Main.Replace != nil {
		return ""
	}
	return info.Main.Version
}

func runMigrate(cmd *cobra.Command, flags migrateFlags) error {
	plan, err := migrate.Prepare(cmd.Context(), flags.Options)
	if err != nil {
		return fmt.Errorf("nothing was changed:\n%w", err)
	}
	summary := "Files changed"
	if flags.dryRun {
		summary = "Files to change"
		_, err = io.WriteString(cmd.OutOrStdout(), plan.Diff())
	} else {
		err = plan.Apply(cmd.Context())
	}
	if err != nil {
		return err
	}

	switch missing := plan.CheckSource(); {
	case missing != nil && (flags.dryRun || flags.noTidy):
		plan.Notes = append(plan.Notes, missing.Error())
	case missing != nil:
		err = missing
	case plan.Files() > 0 && !flags.dryRun && !flags.noTidy:
		cmd.PrintErrln(`Running "go mod tidy".`)
		err = plan.Tidy(cmd.Context(), cmd.ErrOrStderr())
	}

	// The report follows the output of "go mod tidy", which can be long.
	for _, finding := range plan.Findings {
		cmd.PrintErrln(finding)
	}
	for _, note := range plan.Notes {
		cmd.PrintErrln("note:", note)
	}
	cmd.PrintErrf("%s: %d. Findings: %d.\n", summary, plan.Files(), len(plan.Findings))
	if err != nil {
		return fmt.Errorf("the code is migrated, but %w", err)
	}
	return nil
}
