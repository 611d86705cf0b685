package program

import (
	"errors"
	"fmt"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
)

// refuseUnexpanded fails on each chart or kustomization that never asked for its objects, because an argument was unknown.
func refuseUnexpanded(result *sim.Result) error {
	var errs []error
	for _, r := range result.Resources {
		if provider.IsUnexpanded(r) {
			errs = append(errs, fmt.Errorf("%s: one of its arguments needs a value that only a cluster or cloud can give. %s", r, Advice))
		}
	}
	return errors.Join(errs...)
}
