package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lazyk8s/lazyk8s/internal/tool/explain"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/crd"
	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

type explainCommand struct {
	apiVersion string
	crds       []string
	printer    explain.Printer
}

func newExplainCommand() *cobra.Command {
	c := new(explainCommand)
	cmd := &cobra.Command{
		Use:   "explain [KIND|TYPE][.FIELD]...",
		Short: "Show how to write a Kubernetes kind or field in Go",
		Long: `Show how to write a Kubernetes kind or field in Go. For each field it prints the Go name,
the value to write, the name in YAML, the allowed values and the description. It needs no cluster.

Start with a kind as kubectl names it, or with a Go type, and add fields with dots.
With no argument, it lists the kinds.

Kubernetes' descriptions are read from its source code in Go's module cache. If that is
missing, everything else is still printed, and --download fetches it.`,
		Example: `  lazyk8s explain deployment.spec.strategy
  lazyk8s explain appsv1.DeploymentStrategyArgs
  lazyk8s explain svc.spec --recursive
  lazyk8s explain certificate.spec --crds cert-manager.yaml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeExplainQuery,
		RunE:              c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.apiVersion, "api-version", "", "use this `VERSION` of the kind, such as autoscaling/v1, instead of the most stable one")
	flags.StringArrayVar(&c.crds, "crds", nil, "also explain the CRDs at `PATH`: a file, a folder, a URL or -; repeat the flag for several")
	flags.BoolVarP(&c.printer.Recursive, "recursive", "r", false, "list the fields at every depth, without descriptions")
	flags.BoolVar(&c.printer.Descriptions.Download, "download", false, "fetch Kubernetes' descriptions into Go's module cache")
	return cmd
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	var crds model.API
	if len(c.crds) > 0 {
		objects, err := readCRDs(cmd, c.crds)
		if err != nil {
			return err
		}
		if crds, err = (crd.Options{Warn: warnOn(cmd)}).Import(objects); err != nil {
			return err
		}
	}
	catalog, err := explain.NewCatalog(crds)
	if err != nil {
		return err
	}
	var text string
	if len(args) == 0 {
		text, err = catalog.List(c.apiVersion)
	} else {
		text, err = c.page(cmd, catalog, args[0])
	}
	if err == nil {
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
	}
	return err
}

func (c *explainCommand) page(cmd *cobra.Command, catalog *explain.Catalog, query string) (string, error) {
	topic, err := catalog.Find(query, c.apiVersion)
	if err != nil {
		return "", err
	}
	text, err := c.printer.Page(cmd.Context(), topic)
	switch {
	case err != nil && c.printer.Descriptions.Download:
		return "", err
	case err != nil:
		cmd.PrintErrln("warning:", err)
	case c.printer.Descriptions.Missing():
		cmd.PrintErrln("note: Kubernetes' descriptions are not on this machine yet. To fetch them, run this command again with --download.")
	}
	return text, nil
}
