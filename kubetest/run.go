// Package kubetest runs a Pulumi program in a Go test, with no engine, plugin or
// cluster, and lets the test examine what the program registered.
//
// The program runs as a preview does: it gets its own inputs back, and what only a
// cluster could tell it is unknown unless [Options] supplies it. Tests may run in parallel.
package kubetest

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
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
	// Charts holds the YAML that a Helm chart renders to, by the chart's resource name.
	// A v3 chart with a ResourcePrefix goes by "PREFIX-NAME".
	Charts map[string]string
	// Kustomizations holds the YAML that a kustomization builds to, by its Directory argument.
	Kustomizations map[string]string
	// Outputs holds the outputs of resources that are not Kubernetes objects.
	Outputs map[Key]map[string]any
	// Functions answers invokes, by token.
	Functions map[string]func(args map[string]any) (map[string]any, error)
}

// A Key is a resource's type token and name.
type Key struct{ Type, Name string }

const advice = "supply it in kubetest.Options"

// Run runs a program, and fails the test if the program fails.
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
	supplied, err := options.supplied()
	if err != nil {
		return nil, err
	}
	info := options.runInfo()
	stack := &Stack{t: t}
	m, err := monitor.Start(monitor.Options{
		Project: info.Project, Stack: info.Stack, Namespace: info.Config["kubernetes:namespace"],
		Supplied: supplied, Advice: advice,
		Log: func(level, message string) {
			if level != "info" {
				stack.Warnings = append(stack.Warnings, message)
			}
		},
	})
	if err != nil {
		return nil, err
	}
	info.MonitorAddr, info.EngineAddr = m.Addr(), m.Addr()
	stopped := false
	defer func() {
		if !stopped { // The program called t.Fatal, or panicked.
			_, _ = m.Stop()
		}
	}()
	runErr := pulumi.RunErr(program, func(i *pulumi.RunInfo) { *i = info })
	result, err := m.Stop()
	stopped = true
	// The monitor's refusal is the cause of whatever the program reports.
	if err := cmp.Or(err, runErr); err != nil {
		return nil, err
	}
	stack.fill(result)
	return stack, nil
}

func (o Options) runInfo() pulumi.RunInfo {
	info := pulumi.RunInfo{
		Organization: "organization", Project: cmp.Or(o.Project, "project"), Stack: cmp.Or(o.Stack, "test"),
		DryRun: true, Config: map[string]string{},
	}
	qualify := func(key string) string {
		if strings.Contains(key, ":") {
			return key
		}
		return info.Project + ":" + key
	}
	for key, value := range o.Config {
		info.Config[qualify(key)] = value
	}
	for key, value := range o.Secrets {
		info.Config[qualify(key)] = value
		info.ConfigSecretKeys = append(info.ConfigSecretKeys, qualify(key))
	}
	return info
}

func (o Options) supplied() (monitor.Supplied, error) {
	supplied := monitor.Supplied{
		Charts: o.Charts, Kustomizations: o.Kustomizations, Outputs: map[monitor.Key]map[string]any{},
		Functions: map[string]func(map[string]any) (map[string]any, error){},
	}
	for key, outputs := range o.Outputs {
		supplied.Outputs[monitor.Key(key)] = outputs
	}
	for token, function := range o.Functions {
		supplied.Functions[token] = func(args map[string]any) (map[string]any, error) { return function(plainFields(args)) }
	}
	objects, err := manifest.Decode("Options.Cluster", []byte(o.Cluster), manifest.Options{})
	objects, flattenErr := manifest.Flatten(objects, nil)
	_, identifyErr := manifest.Identify(objects)
	for _, object := range objects {
		supplied.Cluster = append(supplied.Cluster, object.Fields)
	}
	return supplied, errors.Join(err, flattenErr, identifyErr)
}
