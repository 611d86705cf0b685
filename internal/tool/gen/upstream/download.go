package upstream

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// Download puts a module, written "path@version", in Go's module cache and returns its files.
// It reads the zip, because Go fetches a module that asks for a newer Go but does not unpack it.
func Download(ctx context.Context, module string) (fs.FS, error) {
	// Inside a module it would add to go.sum.
	outside := gocmd.Go{Dir: os.TempDir(), Env: []string{"GOTOOLCHAIN=local", "GOWORK=off"}}
	output, runErr := outside.Output(ctx, "mod", "download", "-json", module)
	var result struct{ Zip, Sum, Error string }
	if err := json.Unmarshal(output, &result); err != nil {
		return nil, fmt.Errorf("cannot download %s: %w", module, cmp.Or(runErr, err))
	}
	if result.Zip == "" || result.Sum == "" {
		return nil, fmt.Errorf("cannot download %s: %s", module, result.Error)
	}
	data, err := os.ReadFile(result.Zip)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", result.Zip, err)
	}
	return fs.Sub(archive, module)
}
