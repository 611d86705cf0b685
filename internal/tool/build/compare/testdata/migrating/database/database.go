// Package database does not import Pulumi, and still tells a preview from an update.
package database

import "os"

// Migrate reports whether it has run.
func Migrate(run interface{ DryRun() bool }) (bool, error) {
	if run.DryRun() {
		return false, nil
	}
	return true, os.WriteFile(os.Getenv("MARKER"), nil, 0o600)
}
