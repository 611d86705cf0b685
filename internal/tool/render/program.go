package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/constant"

	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
	"github.com/lazyk8s/lazyk8s/internal/tool/proctree"
)

func buildAndRun(ctx context.Context, stack *Stack, out *messages) (*monitor.Result, error) {
	scratch, err := os.MkdirTemp("", "lazyk8s-render-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err := removeScratch(scratch); err != nil {
			out.log("warning", err.Error())
		}
	}()
	// The temporary folder can be relative, and the commands run elsewhere.
	absolute, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}

	out.log("info", fmt.Sprintf("compiling %s (the first build can take minutes)", stack.Project))
	program, err := build(ctx, stack.Dir, absolute, out)
	if err != nil {
		return nil, err
	}
	return runProgram(ctx, program, stack, out)
}

// removeScratch tries for a moment, since a process that was just killed may still hold or add a file.
func removeScratch(dir string) (err error) {
	for range 20 {
		if err = os.RemoveAll(dir); err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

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

func runProgram(ctx context.Context, program string, stack *Stack, out *messages) (*monitor.Result, error) {
	config, err := json.Marshal(stack.Config)
	if err != nil {
		return nil, err
	}
	secretKeys, err := json.Marshal(stack.SecretKeys)
	if err != nil {
		return nil, err
	}
	m, err := monitor.Start(monitor.Options{
		Project: stack.Project, Stack: stack.Name, Namespace: stack.Config["kubernetes:namespace"],
		Dir: stack.Dir, Advice: previewAdvice, Log: out.log,
	})
	if err != nil {
		return nil, err
	}

	cmd := exec.Command(program)
	cmd.Dir, cmd.Stdout, cmd.Stderr = stack.Dir, out, out
	cmd.Env = append(cmd.Environ(),
		"PULUMI_ORGANIZATION="+stack.Organization,
		"PULUMI_PROJECT="+stack.Project,
		"PULUMI_STACK="+stack.Name,
		"PULUMI_ROOT_DIRECTORY="+stack.Root,
		"PULUMI_CONFIG="+string(config),
		"PULUMI_CONFIG_SECRET_KEYS="+string(secretKeys),
		"PULUMI_DRY_RUN=true",
		"PULUMI_MONITOR="+m.Addr(),
		"PULUMI_ENGINE="+m.Addr(),
	)
	runErr := proctree.Run(ctx, cmd)
	result, err := m.Stop()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, err
	case cmd.ProcessState.ExitCode() == constant.ExitStatusLoggedError:
		return nil, errors.New("the program failed")
	case runErr != nil:
		return nil, fmt.Errorf("the program failed: %w", runErr)
	case !result.Finished:
		return nil, errors.New("the program exited before pulumi.Run had succeeded")
	}
	return result, nil
}
