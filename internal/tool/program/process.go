package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/constant"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/tool/build"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/proctree"
)

// resolvedLimit bounds a run in which every ApplyT gets a stand-in, since one may wait for an address that never answers.
const resolvedLimit = 30 * time.Second

// A process runs a built program for one stack.
type process struct {
	executable string
	stack      *project.Stack
	env        []string
	out        *messages
	// skips is the file in which the first run reports each ApplyT that Pulumi skips.
	skips string
}

// run is a [sim.Program].
func (p process) run(ctx context.Context, session sim.Session) error {
	if session.ResolveUnknowns {
		limited, cancel := context.WithTimeout(ctx, resolvedLimit)
		defer cancel()
		return p.execute(limited, session, io.Discard, build.StandInsVariable+"=1")
	} else if session.Repeat {
		return p.execute(ctx, session, io.Discard)
	}
	err := p.execute(ctx, session, p.out, build.SkipsVariable+"="+p.skips)
	if fault, ok := p.out.configFault(); ok {
		return configError(p.stack, fault)
	}
	return err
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

// Environment returns the variables that Pulumi's language host would give the program in a preview.
func Environment(stack *project.Stack, session sim.Session) []string {
	config, _ := json.Marshal(session.Config) // strings always have a JSON form
	secretKeys, _ := json.Marshal(stack.SecretKeys)
	return []string{
		"PULUMI_ORGANIZATION=" + stack.Organization,
		"PULUMI_PROJECT=" + stack.Project,
		"PULUMI_STACK=" + stack.Name,
		"PULUMI_ROOT_DIRECTORY=" + stack.Root,
		"PULUMI_CONFIG=" + string(config),
		"PULUMI_CONFIG_SECRET_KEYS=" + string(secretKeys),
		"PULUMI_DRY_RUN=true",
		"PULUMI_MONITOR=" + session.Addr,
		"PULUMI_ENGINE=" + session.Addr,
	}
}

func (p process) execute(ctx context.Context, session sim.Session, out io.Writer, env ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-session.Stalled:
			cancel()
		case <-ctx.Done():
		}
	}()
	cmd := exec.Command(p.executable)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.stack.Dir, out, out
	cmd.Env = slices.Concat(cmd.Environ(), p.env, Environment(p.stack, session), env)
	switch err := proctree.Run(ctx, cmd); {
	case cmd.ProcessState.ExitCode() == constant.ExitStatusLoggedError:
		return errors.New("the program failed")
	case err != nil:
		return fmt.Errorf("the program failed: %w", err)
	}
	return nil
}
