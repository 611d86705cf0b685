package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lazyk8s/lazyk8s/internal/tool/diff"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
)

type diffFlags struct {
	diff.Options
	program  *program.Options
	format   string
	exitCode bool
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff [DIR] --base REF",
		Short: "Show what a branch changes in a program's Kubernetes objects",
		Long: `Show which Kubernetes objects a branch adds, removes and changes, field by field.

The Pulumi Go program in DIR, or in the current folder, runs twice: as it is in the
working tree, uncommitted changes included, and as it was when the branch left REF.
This needs no Pulumi state, account or cluster. Secret values are never printed.
The working tree and the Git repository are not changed.

It warns when a resource is renamed or moved without an alias while its object
stays, because Pulumi would then delete that object.

The exit code is 0 if nothing differs, 1 if something does, and 2 after an error.`,
		Example: `  # What does this branch change in production?
  lazyk8s diff ./infra --base main --stack prod

  # What have I changed since my last commit?
  lazyk8s diff --base HEAD

  # Write a comment for a pull request, and fail only after an error
  lazyk8s diff --base origin/main --format markdown --exit-code=false > comment.md`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOneFolder,
		Annotations:       map[string]string{comparesAnnotation: ""},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			return runDiff(cmd, dir, flags)
		},
	}
	flags.program = addProgramFlags(cmd)
	cmd.Flags().StringVar(&flags.Base, "base", "", "compare with the commit at which this branch left `REF`, a Git branch, tag or commit")
	cmd.Flags().BoolVar(&flags.Exact, "exact", false, "compare with REF itself, even if it has commits that this branch lacks")
	cmd.Flags().StringArrayVar(&flags.Share, "share", nil, "give the base the present content of `PATH`, which Git does not track; may be repeated")
	cmd.Flags().StringVar(&flags.format, "format", "text", "print the report in this `FORMAT`: text or markdown")
	cmd.Flags().BoolVar(&flags.exitCode, "exit-code", true, "exit with 1 if something differs")
	// These fail only for a flag that does not exist.
	cobra.CheckErr(errors.Join(
		cmd.MarkFlagRequired("base"),
		cmd.RegisterFlagCompletionFunc("base", cobra.NoFileCompletions),
		cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "markdown"}, cobra.ShellCompDirectiveNoFileComp)),
	))
	return cmd
}

func runDiff(cmd *cobra.Command, dir string, flags diffFlags) error {
	if flags.format != "text" && flags.format != "markdown" {
		return fmt.Errorf("--format must be text or markdown, but is %q", flags.format)
	}
	flags.Program = *flags.program
	report, err := diff.Run(cmd.Context(), dir, flags.Options, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	var text string
	if flags.format == "markdown" {
		text = report.Markdown()
	} else {
		text = report.Text(wantsColor(cmd.OutOrStdout()))
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
		return err
	}
	if flags.exitCode && report.Differs() {
		return errDiffers
	}
	return nil
}

func wantsColor(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
