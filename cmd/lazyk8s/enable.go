package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/launcher"
	"github.com/lazyk8s/lazyk8s/internal/tool/gomod"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/terminal"
)

// launcherFlags are the flags of the build command that set how Pulumi builds a project.
type launcherFlags struct {
	enable, disable bool
	checkout        string
}

func addLauncherFlags(cmd *cobra.Command) *launcherFlags {
	f := new(launcherFlags)
	cmd.Flags().BoolVar(&f.enable, "enable", false, "make Pulumi build the program this way")
	cmd.Flags().BoolVar(&f.disable, "disable", false, "undo --enable")
	cmd.Flags().StringVar(&f.checkout, "replace", "", "with --enable, pin the checkout of lazyk8s at `PATH` instead of this command's version")
	cobra.CheckErr(cmd.MarkFlagDirname("replace"))
	return f
}

func (f *launcherFlags) isSet() bool { return f.enable || f.disable || f.checkout != "" }

// apply enables or disables the project in dir.
func (f *launcherFlags) apply(cmd *cobra.Command, dir string) error {
	if f.checkout != "" && !f.enable {
		return errors.New("--replace goes with --enable")
	}
	file, programDir, err := project.Locate(dir)
	if err != nil {
		return err
	}
	if file == "" {
		return fmt.Errorf("%s has no Pulumi.yaml; run this in a Pulumi project's folder", dir)
	}
	p := launcher.Project{File: file, ProgramDir: programDir, Pin: gomod.CommandVersion()}
	if f.disable {
		p.Pin = "" // scripts that stay for another project keep theirs
		return disableLauncher(cmd, p)
	}
	if f.checkout != "" {
		if p.Pin, err = gomod.CheckoutFrom(programDir, f.checkout); err != nil {
			return err
		}
	}
	return enableLauncher(cmd, p)
}

func enableLauncher(cmd *cobra.Command, p launcher.Project) error {
	module, err := gomod.Enclosing(p.ProgramDir)
	if err != nil {
		return err
	}
	if err := p.Enable(cmd.Context()); err != nil {
		return err
	}
	cmd.PrintErrf("Pulumi now builds this program with lazyk8s. Commit %s, %s, %[2]s.cmd and %s.\n", p.File, launcher.Name, launcher.AttributesFile)
	isRequired := module != nil && module.Requirement(gomod.SDK) != nil
	switch pin := p.Pinned(); {
	case isRequired && isVendored(module, gomod.SDK) && !isVendored(module, builderPackage):
		cmd.PrintErrf("note: the vendor folder lacks the builder that the scripts compile. To add it: go mod edit -tool %s && go mod vendor\n", builderPackage)
	case isRequired:
	case pin != "":
		cmd.PrintErrf("The scripts pin lazyk8s at %s, so nobody else needs to install it.\n", pin)
	default:
		cmd.PrintErrln("note: this command has no version to pin, so builds are fast only where lazyk8s is on the PATH. To pin a checkout, add --replace PATH.")
	}
	return nil
}

const builderPackage = gomod.SDK + "/cmd/lazyk8s-build"

func isVendored(module *gomod.File, importPath string) bool {
	_, err := os.Stat(filepath.Join(module.Dir(), "vendor", importPath))
	return err == nil
}

func disableLauncher(cmd *cobra.Command, p launcher.Project) error {
	replaced := p.Replaced()
	outcome, err := p.Disable(cmd.Context())
	switch {
	case err != nil:
	case outcome == launcher.NotEnabled:
		cmd.PrintErrf("%s does not build with lazyk8s, so it is unchanged.\n", p.File)
	case outcome == launcher.Rewritten:
		cmd.PrintErrf("Pulumi builds this program itself again. The runtime setting had been edited since --enable, so only the binary option was taken out: check %s.\n", p.File)
		if replaced != "" {
			cmd.PrintErrf("Before --enable, it had:\n%s", terminal.Text(replaced))
		}
	default:
		cmd.PrintErrln("Pulumi builds this program itself again.")
	}
	return err
}
