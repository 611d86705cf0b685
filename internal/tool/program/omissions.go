package program

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// omissions returns a warning for each way in which the result of the program in dir may lack something that Pulumi would deploy.
// It also returns the value of [Result.Incomplete].
func omissions(result *sim.Result, dir string) (warnings, incomplete []string) {
	var foreign, unexpanded, skipped []string
	for _, r := range result.Resources {
		switch {
		case provider.IsUnexpanded(r): // it has had its warning
			incomplete = append(incomplete, r.String())
		case r.Remote && r.Supplied:
			unexpanded = append(unexpanded, r.String())
		case r.Custom && !r.Read && !r.IsProvider() && r.Package() != provider.Package:
			foreign = append(foreign, r.String())
		}
	}
	for _, a := range findAppliers(dir) {
		if !a.ran(result) {
			skipped = append(skipped, fmt.Sprintf("%s:%d", sim.ShortPath(a.file), a.from))
			incomplete = append(incomplete, "ApplyT in "+filepath.Base(a.file))
		}
	}

	add := func(message string, subjects []string) {
		if subjects != nil {
			warnings = append(warnings, message+": "+strings.Join(subjects, ", "))
		}
	}
	add("these resources are not Kubernetes objects, so they are left out", foreign)
	add("the outputs of these components were supplied, so any objects inside them are missing", unexpanded)
	add("ApplyT does not run on a value that only a cluster or cloud can give, so objects that these calls create may be missing. "+
		"Supply the values with --values FILE", skipped)
	return warnings, append(incomplete, unexpanded...)
}

// ran reports whether the applier created a resource, and so was not skipped.
func (a applier) ran(result *sim.Result) bool {
	return slices.ContainsFunc(result.Resources, func(r *engine.Resource) bool {
		file, _ := filepath.Abs(r.Applier.Source)
		return file == a.file && a.from <= r.Applier.Line && r.Applier.Line <= a.to
	})
}
