package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare"
)

// maxDifferences is how many are listed for one run, since one cause can make thousands.
const maxDifferences = 20

// compareFlags are those of "build --compare".
type compareFlags struct {
	isSet bool
	opts  compare.Options
}

func addCompareFlags(cmd *cobra.Command) *compareFlags {
	c, flags := new(compareFlags), cmd.Flags()
	flags.BoolVar(&c.isSet, "compare", false, "also build as Pulumi does, and compare time, memory, size and requests; exits with 1 if the requests differ")
	flags.StringVarP(&c.opts.Stack, "stack", "s", "", "with --compare, read configuration from Pulumi.`NAME`.yaml (default dev)")
	flags.StringArrayVarP(&c.opts.Config, "config", "c", nil, "with --compare, set a configuration value as `KEY=VALUE`; may be repeated")
	flags.StringArrayVar(&c.opts.Values, "values", nil, "with --compare, take outputs from a stack export or YAML `FILE`; may be repeated")
	return c
}

// prepare checks the flags, and gives a comparison its exit codes before anything else can fail.
func (c *compareFlags) prepare(cmd *cobra.Command) error {
	if c.isSet {
		cmd.Annotations = map[string]string{comparesAnnotation: ""}
	}
	for _, name := range []string{"stack", "config", "values"} {
		if cmd.Flags().Changed(name) && !c.isSet {
			return fmt.Errorf("--%s works only with --compare, since a build is the same for every stack", name)
		}
	}
	return nil
}

func (c *compareFlags) run(cmd *cobra.Command, dir string) error {
	opts := c.opts
	opts.Dir, opts.Stderr = dir, cmd.ErrOrStderr()
	cmd.PrintErrln("Building the program twice from empty caches. With a large SDK, Pulumi's way takes minutes and several gigabytes.")
	report, err := compare.Program(cmd.Context(), opts)
	if err != nil {
		return err
	}
	return printReport(cmd.OutOrStdout(), report)
}

// printReport returns an error unless the report shows that the two builds are the same.
func printReport(w io.Writer, report compare.Report) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	row := func(name, format string, whole, slim float64) {
		if whole > 0 && slim > 0 {
			_, _ = fmt.Fprintf(table, "%s\t"+format+"\t"+format+"\t%.2f\n", name, whole, slim, slim/whole) // a Builder never fails
		}
	}
	whole, slim := report.Whole, report.Slim
	_, _ = fmt.Fprintln(table, "first build\twhole\tslim\tratio")
	row("time", "%.1f s", whole.Time.Seconds(), slim.Time.Seconds())
	row("CPU time", "%.1f s", whole.CPU.Seconds(), slim.CPU.Seconds())
	row("peak memory", "%.0f MB", float64(whole.Memory)/1e6, float64(slim.Memory)/1e6)
	row("executable", "%.0f MB", float64(whole.Size)/1e6, float64(slim.Size)/1e6)
	_ = table.Flush()
	text.WriteString("\n")

	var verdict error
	for _, c := range report.Comparisons {
		if err := printComparison(&text, c); err != nil && !errors.Is(verdict, errDiffers) {
			verdict = err
		}
	}
	if _, err := io.WriteString(w, text.String()); err != nil {
		return err
	}
	return verdict
}

func printComparison(text *strings.Builder, c compare.Comparison) error {
	list := func(heading string, differences []compare.Difference) {
		fmt.Fprintf(text, "%s: %s\n", c.Mode, heading)
		for _, d := range differences[:min(len(differences), maxDifferences)] {
			fmt.Fprintf(text, "  %s\n", d.Description)
		}
		if more := len(differences) - maxDifferences; more > 0 {
			fmt.Fprintf(text, "  and %d more\n", more)
		}
	}
	switch {
	case c.Identical():
		list(fmt.Sprintf("all %d requests are identical", len(c.Whole.Requests)), nil)
		return nil
	case len(c.Differences) > 0:
		list("the builds differ", c.Differences)
		return errDiffers
	case len(c.Varying) > 0:
		list("the requests are identical, except where the program changes from run to run", c.Varying)
		return errors.New("some values could not be compared, because the program does not send the same ones twice")
	case c.Whole.ExitCode == 0:
		list("the program sends no requests", nil)
		return errors.New("nothing was compared, because the program never calls pulumi.Run")
	}
	list("the program fails in both builds", nil)
	if c.HasSecrets {
		text.WriteString("  Its messages are not shown, since they may hold secrets.\n")
	} else {
		for line := range strings.Lines(c.Whole.Failure()) {
			text.WriteString("  " + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return errors.New("the program failed, so its requests were not compared. It runs with made-up outputs: supply those that it checks with --values FILE")
}
