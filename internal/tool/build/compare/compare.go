// Package compare shows that slimming leaves a program as it was. It builds the program slim and whole,
// runs both executables against the simulated engine, and compares every request that they send.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/build/compare/samples"
	"github.com/lazyk8s/lazyk8s/internal/tool/charts"
	"github.com/lazyk8s/lazyk8s/internal/tool/program/answers"
	"github.com/lazyk8s/lazyk8s/internal/tool/project"
	"github.com/lazyk8s/lazyk8s/internal/tool/sys/gocmd"
)

// reruns is how often the whole build runs again after a difference, to see whether it agrees with itself.
const reruns = 5

// Options say which program to compare, and in which stack.
type Options struct {
	Dir string
	// Options choose the stack and its configuration.
	project.Options
	// Values are files of answers, as for render. They take precedence over the made-up ones.
	Values []string
	// Env is added to the environment of the go command and of the program.
	Env []string
	// Stderr receives progress and the compiler's messages.
	Stderr io.Writer
}

// A Comparison is the outcome of running both executables in one mode.
type Comparison struct {
	Mode        Mode
	Whole, Slim Run
	// Differences are those that the build caused.
	Differences []Difference
	// Varying are the places where the whole build disagrees with itself, as when a program sends the time.
	Varying []Difference
	// HasSecrets is true if the program was given secrets, which its messages may then repeat.
	HasSecrets bool
}

// Identical reports whether both executables ran to their end, and sent the same requests.
func (c Comparison) Identical() bool {
	return len(c.Differences)+len(c.Varying) == 0 && c.Whole.ExitCode == 0 && len(c.Whole.Requests) > 0
}

// Executables compares two builds of a program: in a first preview, and with all outputs known.
func Executables(ctx context.Context, opts Options, whole, slim string) ([]Comparison, error) {
	r, err := newRunner(ctx, opts)
	if err != nil {
		return nil, err
	}
	modes := []Mode{FirstPreview, Update}
	if r.source.UserCodeHas("DryRun") || r.source.UserCodeHas("DRY_RUN") {
		// What a program does only in an update, such as migrating a database, must not happen with made-up values.
		modes[1] = LaterPreview
	}
	var comparisons []Comparison
	for _, mode := range modes {
		c, err := r.compare(ctx, mode, whole, slim)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		c.HasSecrets = len(r.stack.SecretKeys)+len(opts.Values) > 0
		comparisons = append(comparisons, c)
	}
	return comparisons, nil
}

func newRunner(ctx context.Context, opts Options) (runner, error) {
	stack, err := project.Load(opts.Dir, opts.Options)
	if err != nil {
		return runner{}, err
	}
	supplied, err := answers.Load(opts.Values, stack)
	if err != nil {
		return runner{}, err
	}
	expanded, err := charts.New(charts.Options{Dir: stack.Dir, Progress: opts.Stderr})
	if err != nil {
		return runner{}, err
	}
	source, err := samples.Read(ctx, gocmd.Go{Dir: stack.Dir, Env: opts.Env})
	return runner{stack: stack, source: source, env: opts.Env, world: sim.Options{
		Organization: stack.Organization, Project: stack.Project, Stack: stack.Name, Config: stack.Config, Encrypted: stack.Encrypted,
		Provider: provider.Options{Dir: stack.Dir, Charts: expanded, Cluster: supplied.Cluster, Deployed: supplied.Deployed},
		Answers:  supplied, AllowUnknown: true,
	}}, err
}

func (r runner) compare(ctx context.Context, mode Mode, whole, slim string) (c Comparison, err error) {
	start := time.Now()
	c.Mode = mode
	if c.Whole, err = r.run(ctx, whole, mode); err != nil {
		return c, err
	}
	// A faulty build could wait for ever on an Output that is never resolved.
	limited, cancel := context.WithTimeout(ctx, time.Minute+10*time.Since(start))
	defer cancel()
	if c.Slim, err = r.run(limited, slim, mode); err != nil {
		return c, err
	}

	// A program that fails stops wherever its other goroutines happen to be, so then only the failure is compared.
	if c.Whole.ExitCode != c.Slim.ExitCode {
		c.Differences = []Difference{{
			Description: fmt.Sprintf("the whole build exits with code %d, and the slim one with %d", c.Whole.ExitCode, c.Slim.ExitCode),
		}}
	} else if c.Whole.ExitCode == 0 {
		c.Differences = differences(c.Whole.Requests, c.Slim.Requests, r.source.Quotes)
		err = r.separateVarying(ctx, &c, whole)
	}
	return c, err
}

// separateVarying moves the differences that do not come from the build.
func (r runner) separateVarying(ctx context.Context, c *Comparison, whole string) error {
	for i := 0; i < reruns && len(c.Differences) > 0; i++ {
		again, err := r.run(ctx, whole, c.Mode)
		if err != nil {
			return err
		}
		varying := differences(c.Whole.Requests, again.Requests, r.source.Quotes)
		c.Differences = slices.DeleteFunc(c.Differences, func(d Difference) bool {
			// A request with a random name is one that only the slim build sends, and another that only the second run does.
			varies := slices.ContainsFunc(varying, func(v Difference) bool {
				return v.place == d.place || d.Whole == nil && v.Description == d.Description
			})
			if varies {
				c.Varying = append(c.Varying, d)
			}
			return varies
		})
	}
	return nil
}
