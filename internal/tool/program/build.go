package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/tool/proctree"
)

// build compiles the main package in dir, using only scratch for files, and returns the executable's path.
func build(ctx context.Context, dir, scratch string, out *messages) (string, error) {
	// With a folder as its output, go build refuses a package that is not main.
	bin := filepath.Join(scratch, "bin")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", bin+string(filepath.Separator), ".")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+scratch) // a killed build cannot clear up after itself
	if err := proctree.Run(ctx, cmd); errors.As(err, new(*exec.ExitError)) {
		return "", fmt.Errorf("the program in %s does not compile", dir)
	} else if err != nil {
		return "", fmt.Errorf("compiling the program: %w", err)
	}
	files, err := os.ReadDir(bin)
	if err != nil || len(files) != 1 {
		return "", errors.Join(fmt.Errorf("go build made no program of %s", dir), err)
	}
	return filepath.Join(bin, files[0].Name()), nil
}

// newScratch returns a new temporary folder. Its path is absolute, as the commands run elsewhere.
func newScratch() (string, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(temp, "lazyk8s-program-")
}

// removeScratch tries for a moment, since a process that was just killed may still hold or add a file.
func removeScratch(dir string, out *messages) {
	var err error
	for range 20 {
		if err = os.RemoveAll(dir); err == nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	out.log("warning", err.Error())
}
