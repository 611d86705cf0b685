package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/constant"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

// simulate runs a built program under the simulated engine.
func simulate(ctx context.Context, executable string, stack *project.Stack, opts sim.Options, out *messages) (*sim.Result, error) {
	result, err := sim.Run(opts, func(session sim.Session) error {
		if session.Repeat {
			return execute(ctx, executable, stack, session, io.Discard)
		}
		err := execute(ctx, executable, stack, session, out)
		if fault, ok := out.configFault(); ok {
			return configError(stack, fault)
		}
		return err
	})
	if err == nil && !result.Finished {
		err = errors.New("the program exited before pulumi.Run had finished, so objects may be missing")
	}
	if err == nil {
		err = result.FindDerivedUnknowns()
	}
	if err == nil {
		concealConfig(result.Objects, stack, result.ObjectsWith)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, err
}

func configError(stack *project.Stack, fault sim.ConfigFault) error {
	switch {
	case fault.Missing:
		return stack.MissingKey(fault.Key)
	case slices.Contains(stack.Encrypted, fault.Key):
		return fmt.Errorf("the program parses the configuration value %s, which could not be decrypted; "+
			"set PULUMI_CONFIG_PASSPHRASE, or pass --config %[1]s=VALUE", fault.Key)
	}
	return fmt.Errorf("the configuration value %s does not have the type that the program requires", fault.Key)
}

// execute runs the program once, with the environment that Pulumi's language host would give it.
func execute(ctx context.Context, executable string, stack *project.Stack, session sim.Session, out io.Writer) error {
	config, err := json.Marshal(session.Config)
	if err != nil {
		return err
	}
	secretKeys, err := json.Marshal(stack.SecretKeys)
	if err != nil {
		return err
	}
	cmd := exec.Command(executable)
	cmd.Dir, cmd.Stdout, cmd.Stderr = stack.Dir, out, out
	cmd.Env = append(cmd.Environ(),
		"PULUMI_ORGANIZATION="+stack.Organization,
		"PULUMI_PROJECT="+stack.Project,
		"PULUMI_STACK="+stack.Name,
		"PULUMI_ROOT_DIRECTORY="+stack.Root,
		"PULUMI_CONFIG="+string(config),
		"PULUMI_CONFIG_SECRET_KEYS="+string(secretKeys),
		"PULUMI_DRY_RUN=true",
		"PULUMI_MONITOR="+session.Addr,
		"PULUMI_ENGINE="+session.Addr,
	)
	switch err := proctree.Run(ctx, cmd); {
	case cmd.ProcessState.ExitCode() == constant.ExitStatusLoggedError:
		return errors.New("the program failed")
	case err != nil:
		return fmt.Errorf("the program failed: %w", err)
	}
	return nil
}
