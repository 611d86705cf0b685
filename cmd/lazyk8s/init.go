package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/starter"
)

func newInitCommand() *cobra.Command {
	var sdk gomod.Source
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a Pulumi project",
		Long: `Write a small Pulumi project into DIR, or into the current folder: a program that
declares a Deployment, a test, the settings of the stack "dev", and the scripts of
"lazyk8s build --enable". Outside a Go module it adds a go.mod. It overwrites nothing.`,
		Example: `  lazyk8s init infra

  # Take lazyk8s from a checkout
  lazyk8s init infra --replace ../lazyk8s`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			sdk.Version = gomod.CommandVersion()
			return runInit(cmd, append(args, ".")[0], sdk)
		},
	}
	cmd.Flags().StringVar(&sdk.Checkout, "replace", "", "in a new module, take lazyk8s from the checkout at `PATH`")
	cobra.CheckErr(cmd.MarkFlagDirname("replace"))
	return cmd
}

func runInit(cmd *cobra.Command, dir string, sdk gomod.Source) error {
	written, err := starter.Write(cmd.Context(), dir, sdk)
	if err != nil {
		return err
	}
	for _, name := range written.Files {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), filepath.Join(dir, name)); err != nil {
			return err
		}
	}

	cmd.PrintErrln("\nNext steps:")
	step := func(command, purpose string) {
		cmd.PrintErrf("  %-22s # %s\n", command, purpose)
	}
	if dir = filepath.Clean(dir); dir != "." {
		cmd.PrintErrln("  cd", folderWord(dir))
	}
	if m := written.Module; m != nil {
		switch {
		case m.Requirement(gomod.SDK) != nil:
		case sdk.Version != "":
			step("go get "+gomod.SDK+"@"+sdk.Version, "add lazyk8s to your module")
		case m.Replacement(gomod.SDK) == nil:
			step("go mod edit -replace "+gomod.SDK+"=PATH", "PATH is your checkout of lazyk8s, from the folder of go.mod")
		}
		step("go mod tidy", "add what the program imports to go.mod")
	}
	step("lazyk8s test", "run the test")
	step("lazyk8s render", "print the objects as YAML; this needs no cluster")
	step("pulumi login", "choose where Pulumi keeps its state; --local keeps it in your home folder")
	step("pulumi stack init "+project.DefaultStack, "make the stack")
	step("pulumi up", "deploy to the cluster that kubectl uses")
	return nil
}

var plainPath = regexp.MustCompile(`^[\w./][\w./-]*$`)

// folderWord writes a folder's path as one word of a shell command, which is not taken for a flag.
func folderWord(path string) string {
	if path = filepath.ToSlash(path); strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainPath.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
