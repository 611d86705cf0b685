package main

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/explain"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/projects"
)

// Completion has nowhere to show an error, so after one these functions offer nothing.

func completeOneFolder(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func completeStacks(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	dirs, _ := projects.Dirs(args)
	for _, dir := range dirs {
		stacks, _ := project.Stacks(dir)
		names = append(names, stacks...)
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

func completeGitRefs(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	git := exec.CommandContext(cmd.Context(), "git", "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	git.Dir, _ = projects.Root(append(args, ".")[0])
	refs, err := git.Output()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return append(strings.Fields(string(refs)), "HEAD"), cobra.ShellCompDirectiveNoFileComp
}

func completeExplainQuery(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	catalog, err := explain.NewCatalog(nil)
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	// With no space after it, a dot can follow.
	return catalog.Complete(typed, cmd.Flag("api-version").Value.String()), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
