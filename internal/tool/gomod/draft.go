package gomod

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// A Draft is a module with changes that are not written yet. The go command can work on it
// without touching the module's folder, so a failure leaves nothing behind.
type Draft struct {
	Dir      string            // the module's folder, which must exist: absolute, without symbolic links
	Mod, Sum []byte            // the text of go.mod and go.sum
	Overlay  map[string][]byte // the text of other new or changed files, by absolute path
}

// Tidy updates Mod and Sum as "go mod tidy" would. Its error holds the go command's explanation.
func (d *Draft) Tidy(ctx context.Context) error {
	return d.WithModFile(func(modFile string) error {
		overlay, err := d.writeOverlay(filepath.Dir(modFile))
		if err != nil {
			return err
		}
		_, err = gocmd.Go{Dir: d.Dir, Env: d.Env()}.Output(ctx, "mod", "tidy", "-modfile="+modFile, "-overlay="+overlay)
		return err
	})
}

// Env returns the environment for a go command that is given -modfile, which a workspace does not allow.
func (d *Draft) Env() []string { return append(os.Environ(), "GOWORK=off", "PWD="+d.Dir) }

// WithModFile calls run with a temporary file for the go command's -modfile flag.
// If run succeeds, Mod and Sum take what the go command wrote.
func (d *Draft) WithModFile(run func(modFile string) error) (err error) {
	scratch, err := os.MkdirTemp("", "lazyk8s-gomod-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	modFile, sumFile := filepath.Join(scratch, "go.mod"), filepath.Join(scratch, "go.sum")
	if err := errors.Join(os.WriteFile(modFile, d.Mod, 0o600), os.WriteFile(sumFile, d.Sum, 0o600)); err != nil {
		return err
	}
	if err := run(modFile); err != nil {
		return err
	}
	if d.Mod, err = os.ReadFile(modFile); err != nil {
		return err
	}
	if d.Sum, err = os.ReadFile(sumFile); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// writeOverlay returns a file for the go command's -overlay flag.
func (d *Draft) writeOverlay(scratch string) (string, error) {
	// The go command finds a module's root by its go.mod, which a new module does not have yet.
	replace := map[string]string{filepath.Join(d.Dir, "go.mod"): filepath.Join(scratch, "go.mod")}
	for name, text := range d.Overlay {
		replace[name] = filepath.Join(scratch, "overlay-"+strconv.Itoa(len(replace))+"-"+filepath.Base(name))
		if err := os.WriteFile(replace[name], text, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(scratch, "overlay.json")
	return name, os.WriteFile(name, index, 0o600)
}
