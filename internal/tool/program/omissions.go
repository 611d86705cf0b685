package program

import (
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// omissions returns a warning for each way in which the result may lack something that Pulumi would deploy.
func omissions(result *sim.Result) []string {
	var foreign []string
	for _, r := range result.Resources {
		if r.Custom && !r.Read && !r.IsProvider() && r.Package() != provider.Package {
			foreign = append(foreign, r.String())
		}
	}
	if foreign == nil {
		return nil
	}
	return []string{"these resources are not Kubernetes objects, so they are left out: " + strings.Join(foreign, ", ")}
}
