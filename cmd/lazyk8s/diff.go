package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lazyk8s/lazyk8s/internal/sim/plan"
	"github.com/lazyk8s/lazyk8s/internal/tool/diff"
	"github.com/lazyk8s/lazyk8s/internal/tool/diff/report"
	"github.com/lazyk8s/lazyk8s/internal/tool/program"
)

type diffFlags struct {
	diff.Options
	program        *program.Options
	stacks         *[]string
	format         string
	failOn, ignore []string
	exitCode       bool
}

var diffFormats = []string{"text", "markdown", "json"}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff [DIR | DIR/...] --base REF",
		Short: "Show what deploying a branch would do to a program's Kubernetes objects",
		Long: `Show what "pulumi up" would do after this branch is merged: which Kubernetes objects
it deletes, replaces, changes and adds, and where it would fail.

The Pulumi Go program in DIR, or in the current folder, runs as it is in the working
tree, uncommitted changes included, and as it was when the branch left REF. DIR/...
stands for every project below DIR, with all of its stacks. This needs no Pulumi
state, account or cluster. Secret values are never printed. The working tree and the
Git repository are not changed.

The exit code is 0 if nothing differs, 1 if something does or may, and 2 after an error.`,
		Example: `  # What does this branch change in production?
  lazyk8s diff ./infra --base main --stack prod

  # What have I changed since my last commit?
  lazyk8s diff --base HEAD

  # Write a comment for a pull request, and fail if any stack would lose an object
  lazyk8s diff ./... --base origin/main --format markdown --fail-on delete,replace > comment.md`,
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
	flags.program, flags.stacks = addRunFlags(cmd), addStacksFlag(cmd)
	cmd.Flags().StringVar(&flags.Base, "base", "", "compare with the commit at which this branch left `REF`, a Git branch, tag or commit")
	cmd.Flags().BoolVar(&flags.Exact, "exact", false, "compare with REF itself, even if it has commits that this branch lacks")
	cmd.Flags().StringArrayVar(&flags.Share, "share", nil, "give the base the present content of `PATH`, which Git does not track; may be repeated")
	cmd.Flags().StringVar(&flags.format, "format", "text", "print the report in this `FORMAT`: text, markdown or json")
	cmd.Flags().BoolVar(&flags.exitCode, "exit-code", true, "exit with 1 if something differs")
	cmd.Flags().StringSliceVar(&flags.failOn, "fail-on", nil, "exit with 1 only for a refusal, a gap that may hide changes, or these `OPS`: delete, replace, forget, update, create")
	cmd.Flags().StringArrayVar(&flags.ignore, "ignore-field", nil, "leave the field at `PATH` out of updates; * stands for one key or item; may be repeated")
	// These fail only for a flag that does not exist.
	cobra.CheckErr(errors.Join(
		cmd.MarkFlagRequired("base"),
		cmd.RegisterFlagCompletionFunc("base", completeGitRefs),
		cmd.RegisterFlagCompletionFunc("ignore-field", cobra.NoFileCompletions),
		cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(diffFormats, cobra.ShellCompDirectiveNoFileComp)),
		cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(opNames(), cobra.ShellCompDirectiveNoFileComp)),
	))
	return cmd
}

func opNames() (names []string) {
	for _, op := range plan.Ops {
		names = append(names, string(op))
	}
	return names
}

func runDiff(cmd *cobra.Command, dir string, flags diffFlags) error {
	if !slices.Contains(diffFormats, flags.format) {
		return fmt.Errorf("--format must be text, markdown or json, but is %q", flags.format)
	}
	var failOn []plan.Op
	for _, name := range flags.failOn {
		if failOn = append(failOn, plan.Op(name)); !slices.Contains(opNames(), name) {
			return fmt.Errorf("--fail-on takes any of %s, but has %q", strings.Join(opNames(), ", "), name)
		}
	}
	for _, path := range flags.ignore {
		pattern, err := report.ParseFieldPattern(path)
		if err != nil {
			return fmt.Errorf("--ignore-field: %w", err)
		}
		flags.Ignore = append(flags.Ignore, pattern)
	}
	flags.Program, flags.Stacks = *flags.program, *flags.stacks
	result, err := diff.Run(cmd.Context(), dir, flags.Options, cmd.ErrOrStderr())
	if err != nil {
		return err
	}

	var text string
	switch flags.format {
	case "json":
		text = result.JSON()
	case "markdown":
		text = result.Markdown()
	default:
		text = result.Text(wantsColor(cmd.OutOrStdout()))
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
		return err
	}
	if err := result.Err(); err != nil {
		return err
	}
	if failOn != nil && result.Has(failOn) || failOn == nil && flags.exitCode && result.Differs() {
		return errDiffers
	}
	return nil
}

func wantsColor(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
