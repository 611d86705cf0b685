// Package engine stands in for Pulumi's engine, so that a program can run with no CLI,
// plugin or cluster. It speaks Pulumi's protocol and knows nothing about Kubernetes
// objects: those are the job of a [Provider].
//
// An [Engine] serves the ResourceMonitor and Engine services on a loopback port and records
// what the program registers. The program must run as a preview. Only then does Pulumi's
// SDK treat a missing output as unknown, where otherwise it would make up a zero value.
package engine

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

	"github.com/lazyk8s/lazyk8s/internal/sim/gap"
)

// Options describe the stack that a program runs in.
type Options struct {
	Project, Stack string
	// Providers holds the simulated providers by package name, such as "kubernetes".
	Providers map[string]Provider
	// Answers, if not nil, gives what the providers that are not simulated would give.
	Answers Answers
	// Advice is the sentence that ends an [UnknownError]. It tells the user how to supply a value.
	Advice string
	// AllowUnknown turns an [UnknownError] into a gap, and makes the result unknown.
	AllowUnknown bool
	// Locate, if not nil, is given a Go file's name as the compiler recorded it.
	// It returns the path to show if the file is the user's own, and otherwise "".
	Locate func(file string) string
	// Log, if not nil, receives the program's messages and the engine's warnings, one call
	// at a time. The level is "info", "warning" or "error".
	Log func(level, message string)
}

// A Result is what a program registered.
type Result struct {
	// Resources are sorted by URN. The stack itself is not among them.
	Resources []*Resource
	// Exports are the stack's outputs.
	Exports map[string]any
	// Tolerated are the gaps that the engine and the providers recorded.
	Tolerated []gap.Gap
	// Finished reports whether the program came to its end without an error.
	Finished bool
}

// An Engine records one run of a program.
type Engine struct {
	pulumirpc.UnimplementedResourceMonitorServer

	opts     Options
	listener net.Listener
	server   *grpc.Server
	served   chan error
	stall    chan struct{}

	logMu sync.Mutex // serialises calls of opts.Log

	mu               sync.Mutex // guards the fields below, and Resource.outputs
	resources        map[string]*Resource
	stack            *Resource
	stackTransforms  []*pulumirpc.Callback
	invokeTransforms []*pulumirpc.Callback
	callbackConns    map[string]*grpc.ClientConn
	refusals         []error
	gaps             []gap.Gap
	signalsEnd       bool // the SDK is new enough to call SignalAndWaitForShutdown
	finished         bool
}

// Start starts an engine. The caller must call [Engine.Stop].
func Start(opts Options) (*Engine, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on a loopback port for the program's requests: %w", err)
	}
	if opts.Answers == nil {
		opts.Answers = noAnswers{}
	}
	e := &Engine{
		opts:          opts,
		listener:      listener,
		stall:         make(chan struct{}, 1),
		served:        make(chan error, 1),
		resources:     map[string]*Resource{},
		callbackConns: map[string]*grpc.ClientConn{},
	}
	e.server = grpc.NewServer(
		grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.WaitForHandlers(true),
		grpc.UnaryInterceptor(e.recordRefusal),
	)
	e.server.RegisterService(e.monitorService(), e)
	pulumirpc.RegisterEngineServer(e.server, engineService{engine: e})
	go func() { e.served <- e.server.Serve(listener) }()
	return e, nil
}

// Addr returns the address of both services.
func (e *Engine) Addr() string { return e.listener.Addr().String() }

// Stop stops the engine and returns what it recorded. It returns an error too if any request
// was refused, even when the program ignored that, since objects may be missing.
func (e *Engine) Stop() (*Result, error) {
	e.server.Stop()
	// Stop has waited for every handler, so nothing else holds the state now.
	errs := e.refusals
	slices.SortFunc(errs, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	if err := <-e.served; !errors.Is(err, grpc.ErrServerStopped) {
		errs = append(errs, err)
	}
	for _, conn := range e.callbackConns {
		errs = append(errs, conn.Close())
	}

	result := &Result{Tolerated: e.gaps, Finished: e.finished}
	for _, r := range e.resources {
		if r == e.stack {
			result.Exports = r.outputs
		} else {
			result.Resources = append(result.Resources, r)
		}
	}
	slices.SortFunc(result.Resources, func(a, b *Resource) int { return cmp.Compare(a.URN, b.URN) })
	return result, errors.Join(errs...)
}

func (e *Engine) recordRefusal(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	resp, err := handle(ctx, req)
	if errors.As(err, new(UnknownError)) && e.opts.Advice != "" {
		err = fmt.Errorf("%w. %s", err, e.opts.Advice)
	}
	// A request is cancelled when the program dies, and then its own error is the one to show.
	if err != nil && ctx.Err() == nil && !errors.As(err, new(PrivateError)) {
		e.mu.Lock()
		defer e.mu.Unlock()
		if !slices.ContainsFunc(e.refusals, func(other error) bool { return other.Error() == err.Error() }) {
			e.refusals = append(e.refusals, err)
		}
	}
	return resp, err
}

// repeatsRefusal reports whether a program's message quotes an error that Stop will return.
func (e *Engine) repeatsRefusal(message string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.ContainsFunc(e.refusals, func(err error) bool { return strings.Contains(message, err.Error()) })
}

// Log passes a message to [Options.Log].
func (e *Engine) Log(level, message string) {
	if e.opts.Log == nil {
		return
	}
	e.logMu.Lock()
	defer e.logMu.Unlock()
	e.opts.Log(level, message)
}
