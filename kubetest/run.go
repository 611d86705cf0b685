// Package kubetest runs a Pulumi program in a Go test, with no engine, plugin or
// cluster, and lets the test examine what the program registered.
//
// The program runs as a preview does: it gets its own inputs back, and what only a
// cluster could tell it is unknown unless [Options] supplies it. Tests may run in parallel.
package kubetest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/stall"
	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/tool/charts"
)

// Options describe the world that a program runs in. The zero value is an empty one.
type Options struct {
	// Project and Stack default to "project" and "test".
	Project, Stack string
	// Config and Secrets hold the stack's settings. A key without a colon is the project's.
	Config, Secrets map[string]string
	// Cluster is YAML of objects, or parts of them, as a cluster would return them. Each
	// answers a Get, and adds to the outputs of the program's object of that kind and name.
	// It is the way to supply a status.
	Cluster string
	// Charts holds YAML to use in place of a Helm chart or release, by its resource name. A v3 chart
	// with a ResourcePrefix goes by "PREFIX-NAME". Those that are not listed are rendered with Helm.
	Charts map[string]string
	// Kustomizations holds YAML to use in place of a kustomization, by its Directory argument.
	Kustomizations map[string]string
	// Outputs holds the outputs of resources that are not Kubernetes objects.
	Outputs map[Key]map[string]any
	// Functions answers invokes, by token.
	Functions map[string]func(args map[string]any) (map[string]any, error)
	// KubeVersion is the Kubernetes version that Helm charts are rendered for, such as "1.34". The default is a current one.
	KubeVersion string
	// APIVersions tells Helm charts what the cluster serves besides the built-in kinds: "group/version" or "group/version/Kind".
	APIVersions []string
	// AllowUnknown lets the test go on when objects may be missing for want of a value, and lets YAML print [unknown].
	AllowUnknown bool
}

// A Key is a resource's type token and name.
type Key struct{ Type, Name string }

const defaultProject, defaultStack = "project", "test"

const advice = "Supply the value in kubetest.Options, or set Options.AllowUnknown to go on without it."

// Run runs a program. It fails the test if the program fails, if a required configuration
// value is missing, if objects may be missing, or if two resources own the same object.
func Run(t testing.TB, program pulumi.RunFunc, options Options) *Stack {
	t.Helper()
	stack, err := Try(t, program, options)
	if err != nil {
		t.Fatalf("the program failed: %v", err)
	}
	return stack
}

// Try is [Run] for a program that may fail: it returns the error, and then no stack.
func Try(t testing.TB, program pulumi.RunFunc, options Options) (*Stack, error) {
	stack := &Stack{t: t, allowUnknown: options.AllowUnknown, kubeVersion: options.KubeVersion}
	stack.identity = cmp.Or(options.Project, defaultProject) + "/" + cmp.Or(options.Stack, defaultStack)
	result, err := options.run(program, provider.Prior{})
	if err != nil {
		return nil, err
	}
	stack.again = func(prior provider.Prior) (*sim.Result, error) {
		result, err := options.run(program, prior)
		if err == nil {
			result.TraceSecrets()
		}
		return result, err
	}
	stack.fill(result)
	return stack, nil
}

func (o Options) run(program pulumi.RunFunc, prior provider.Prior) (*sim.Result, error) {
	opts, err := o.simulation()
	if err != nil {
		return nil, err
	}
	opts.Provider.Prior = prior
	source, sourceErr := sourceOf(program)
	required := source.RequiredLate()
	result, err := sim.Run(opts, func(session sim.Session) error {
		checked := func(ctx *pulumi.Context) error {
			for _, requirement := range required {
				if err := checkEarly(ctx, session.Config, requirement); err != nil {
					return err
				}
			}
			return program(ctx)
		}
		return await(session, catchPanic(checked, session.Repeat), func(info *pulumi.RunInfo) {
			*info = pulumi.RunInfo{
				Organization: opts.Organization, Project: opts.Project, Stack: opts.Stack, DryRun: true,
				Config: session.Config, ConfigSecretKeys: opts.SecretKeys, MonitorAddr: session.Addr, EngineAddr: session.Addr,
			}
		})
	})
	if err != nil {
		return nil, err
	}
	if source.Suspected(result); sourceErr != nil {
		result.AddGap(gap.MissingObjects, manifest.Position{}, "the test's source cannot be read, so an ApplyT that Pulumi skips would not be noticed: "+sourceErr.Error())
	}
	faults := func() error {
		_, err := gap.Policy{AllowUnknown: o.AllowUnknown}.Decide(result.Gaps())
		return errors.Join(err, sim.CheckOwners(result.Objects))
	}
	if faults() != nil {
		result.TraceSecrets() // the errors name objects
		return nil, faults()
	}
	return result, nil
}

// await runs a program in a goroutine of its own, which is left behind if the program waits for itself.
func await(session sim.Session, program pulumi.RunFunc, option pulumi.RunOption) error {
	done := make(chan error, 1)
	go func() {
		defer close(done)
		var running *pulumi.Context
		defer func() { stall.Forget(running) }()
		done <- pulumi.RunErr(func(ctx *pulumi.Context) error { running = ctx; return program(ctx) }, option)
	}()
	select {
	case err, returned := <-done:
		if !returned {
			runtime.Goexit() // the program called t.Fatal or t.Skip
		}
		return err
	case <-session.Stalled:
		return errors.New("the program waits for itself")
	}
}

// catchPanic turns the panic of Pulumi's config.Require functions into an error, and any panic of a repeated
// run, whose values the test did not choose. Another is a fault in the program, and goes on with its stack trace.
func catchPanic(program pulumi.RunFunc, repeat bool) pulumi.RunFunc {
	return func(ctx *pulumi.Context) (err error) {
		defer func() {
			cause := recover()
			if fault, ok := sim.ParseConfigPanic(ctx.Project(), fmt.Sprint(cause)); ok {
				err = configError(fault)
			} else if cause != nil && repeat {
				err = fmt.Errorf("panic: %v", cause)
			} else if cause != nil {
				panic(cause)
			}
		}()
		return program(ctx)
	}
}

func (o Options) simulation() (opts sim.Options, err error) {
	opts = sim.Options{
		Organization: "organization", Project: cmp.Or(o.Project, defaultProject), Stack: cmp.Or(o.Stack, defaultStack),
		Config: map[string]string{}, StandIns: provider.TextStandIns, Advice: advice,
		Secrets: new(sim.Secrets), AllowUnknown: o.AllowUnknown, TraceExports: true,
	}
	qualify := func(key string) string {
		if strings.Contains(key, ":") {
			return key
		}
		return opts.Project + ":" + key
	}
	for key, value := range o.Config {
		opts.Config[qualify(key)] = value
	}
	for key, value := range o.Secrets {
		opts.Config[qualify(key)] = value
		opts.SecretKeys = append(opts.SecretKeys, qualify(key))
		opts.Secrets.Add(value)
	}

	if opts.Provider.Charts, err = charts.New(charts.Options{KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, Progress: os.Stderr}); err != nil {
		return opts, err
	}
	opts.Provider.Charts.SuppliedCharts, opts.Provider.Charts.SuppliedKustomizations = o.Charts, o.Kustomizations
	if opts.Provider.Cluster, err = provider.ReadCluster("Options.Cluster", []byte(o.Cluster)); err != nil {
		return opts, err
	}
	opts.Answers, err = newAnswers(o)
	return opts, err
}
