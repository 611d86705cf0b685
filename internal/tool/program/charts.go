package program

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

// refuseUnexpanded fails on the Helm and Kustomize resources that get past the engine: a Release,
// and a component that never asked for its objects because its arguments were unknown.
func refuseUnexpanded(result *sim.Result) error {
	var errs []error
	for _, r := range result.Resources {
		if !r.Read && (strings.HasPrefix(r.Type, "kubernetes:helm.sh/") || strings.HasPrefix(r.Type, "kubernetes:kustomize:")) {
			errs = append(errs, fmt.Errorf("%s needs the real Kubernetes plugin; use `pulumi preview` instead", r))
		}
	}
	return errors.Join(errs...)
}
