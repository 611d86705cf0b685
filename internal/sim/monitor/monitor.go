// Package monitor stands in for Pulumi's engine, so that a program can run with
// no CLI, plugin or cluster. It is the core of "lazyk8s render" and of kubetest.
//
// A [Monitor] serves the ResourceMonitor and Engine services on a loopback port
// and records what the program registers. The program must run as a preview:
// only then does Pulumi's SDK treat a missing output as unknown, where otherwise
// it would make up a zero value.
//
// The package does not import package pulumi, which keeps the command small.
package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

// Options describes the stack that a program runs in.
type Options struct {
	Project, Stack string
	// Namespace is the default provider's namespace setting, if it has one.
	Namespace string
	// Dir is the folder that relative manifest paths start from. Empty means the working directory.
	Dir string
	// Supplied holds the answers that would come from a cluster, a cloud or a plugin.
	Supplied Supplied
	// Advice ends the error for an answer that is not supplied.
	Advice string
	// Log receives the program's messages and the monitor's warnings, one call at a time.
	// The level is "info", "warning" or "error".
	Log func(level, message string)
}

// Supplied holds answers that the monitor cannot work out. The zero value has none.
type Supplied struct {
	// Cluster holds objects, or parts of them, that a cluster would return. They answer reads,
	// and are merged into the outputs of the object with the same kind, namespace and name.
	Cluster []map[string]any
	// Outputs holds the outputs of resources that are not Kubernetes objects.
	Outputs map[Key]map[string]any
	// Charts holds rendered YAML by chart name, and Kustomizations by directory.
	Charts, Kustomizations map[string]string
	// Functions answers invokes, by token.
	Functions map[string]func(args map[string]any) (map[string]any, error)
}

// A Key is a resource's type token and name.
type Key struct{ Type, Name string }

// A Result is what a program registered.
type Result struct {
	// Resources are sorted by URN. The stack itself is not among them.
	Resources []*Resource
	// Objects are the Kubernetes objects that the resources manage.
	Objects []Object
	// Exports are the stack's outputs.
	Exports map[string]any
	// Finished reports whether the program came to its end without an error.
	Finished bool
}

// A Monitor records one run of a program.
type Monitor struct {
	pulumirpc.UnimplementedResourceMonitorServer

	opts     Options
	listener net.Listener
	server   *grpc.Server
	served   chan error

	logMu sync.Mutex // serialises calls of opts.Log

	mu               sync.Mutex // guards the fields below, and Resource.outputs
	resources        map[string]*Resource
	stack            *Resource
	namespaced       map[groupKind]bool // scopes from the CRDs seen so far
	stackTransforms  []*pulumirpc.Callback
	invokeTransforms []*pulumirpc.Callback
	callbackConns    map[string]*grpc.ClientConn
	refusals         []error
	signalsEnd       bool // the SDK is new enough to call SignalAndWaitForShutdown
	finished         bool
}

// Start starts a monitor. The caller must call [Monitor.Stop].
func Start(opts Options) (*Monitor, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the resource monitor: %w", err)
	}
	m := &Monitor{
		opts:          opts,
		listener:      listener,
		served:        make(chan error, 1),
		resources:     map[string]*Resource{},
		namespaced:    map[groupKind]bool{},
		callbackConns: map[string]*grpc.ClientConn{},
	}
	m.server = grpc.NewServer(
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.WaitForHandlers(true),
		grpc.UnaryInterceptor(m.recordRefusal),
	)
	pulumirpc.RegisterResourceMonitorServer(m.server, m)
	pulumirpc.RegisterEngineServer(m.server, engine{monitor: m})
	go func() { m.served <- m.server.Serve(listener) }()
	return m, nil
}

// Addr returns the address of both the monitor and the engine.
func (m *Monitor) Addr() string { return m.listener.Addr().String() }

// Stop stops the monitor and returns what it recorded. It fails if any request
// was refused, even when the program ignored that, since objects may be missing.
func (m *Monitor) Stop() (*Result, error) {
	m.server.Stop()
	// Stop has waited for every handler, so nothing else holds the state now.
	errs := m.refusals
	slices.SortFunc(errs, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	if err := <-m.served; !errors.Is(err, grpc.ErrServerStopped) {
		errs = append(errs, err)
	}
	for _, conn := range m.callbackConns {
		errs = append(errs, conn.Close())
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	result := &Result{Finished: m.finished}
	for _, r := range m.resources {
		if r == m.stack {
			result.Exports = r.outputs
		} else {
			result.Resources = append(result.Resources, r)
		}
	}
	slices.SortFunc(result.Resources, func(a, b *Resource) int { return cmp.Compare(a.URN, b.URN) })
	// Objects are built last so that a CRD settles its kind's scope whenever it arrived.
	for _, r := range result.Resources {
		result.Objects = append(result.Objects, m.objectsOf(r)...)
	}
	return result, nil
}

func (m *Monitor) recordRefusal(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	resp, err := handle(ctx, req)
	// A request is cancelled when the program dies, and then its own error is the one to show.
	if err != nil && ctx.Err() == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		if !slices.ContainsFunc(m.refusals, func(e error) bool { return e.Error() == err.Error() }) {
			m.refusals = append(m.refusals, err)
		}
	}
	return resp, err
}

// repeatsRefusal reports whether a program's message quotes an error that Stop will return.
func (m *Monitor) repeatsRefusal(message string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.refusals, func(err error) bool { return strings.Contains(message, err.Error()) })
}

// unsupplied returns the error for an answer that only a plugin or a cluster could give.
func (m *Monitor) unsupplied(format string, args ...any) error {
	return fmt.Errorf("%s; %s", fmt.Sprintf(format, args...), m.opts.Advice)
}

func (m *Monitor) log(level, message string) {
	if m.opts.Log == nil {
		return
	}
	m.logMu.Lock()
	defer m.logMu.Unlock()
	m.opts.Log(level, message)
}
