package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// A processRun is one start of a program.
type processRun struct {
	init, initOnOneCore initCost
	// firstRequest is the time from starting the process to its first Kubernetes resource.
	firstRequest time.Duration
}

// An initCost is that of the SDK's package initialisers, and of everyone's.
type initCost struct {
	sdk, all time.Duration
	// sdkAllocations are those of the main goroutine, which on one core does all the work.
	sdkAllocations int64
}

// A stopwatch is the least engine that a program can finish with.
type stopwatch struct {
	pulumirpc.UnimplementedResourceMonitorServer

	once  sync.Once
	first time.Time
}

func (*stopwatch) SupportsFeature(context.Context, *pulumirpc.SupportsFeatureRequest) (*pulumirpc.SupportsFeatureResponse, error) {
	return &pulumirpc.SupportsFeatureResponse{HasSupport: true}, nil
}

func (s *stopwatch) RegisterResource(_ context.Context, r *pulumirpc.RegisterResourceRequest) (*pulumirpc.RegisterResourceResponse, error) {
	if strings.HasPrefix(r.GetType(), "kubernetes:") {
		s.once.Do(func() { s.first = time.Now() })
	}
	return &pulumirpc.RegisterResourceResponse{Urn: "urn:pulumi:bench::bench::" + r.GetType() + "::" + r.GetName(), Id: "id"}, nil
}

func (*stopwatch) Invoke(context.Context, *pulumirpc.ResourceInvokeRequest) (*pulumirpc.ResourceInvokeResponse, error) {
	result, err := structpb.NewStruct(map[string]any{"result": []any{}})
	return &pulumirpc.ResourceInvokeResponse{Return: result}, err
}

func (*stopwatch) RegisterResourceOutputs(context.Context, *pulumirpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// start runs a program once for each figure, since tracing the initialisers slows it.
func (w *workspace) start(t *target) (run processRun, err error) {
	if run.firstRequest, _, err = w.execute(t); err != nil {
		return run, err
	}
	if run.init, err = w.traceInit(t); err != nil {
		return run, err
	}
	run.initOnOneCore, err = w.traceInit(t, "GOMAXPROCS=1")
	return run, err
}

func (w *workspace) traceInit(t *target, env ...string) (total initCost, err error) {
	_, trace, err := w.execute(t, append(env, "GODEBUG=inittrace=1")...)
	for line := range strings.Lines(trace) {
		var pkg string
		var at, milliseconds float64
		var bytes, allocations int64
		if n, _ := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &pkg, &at, &milliseconds, &bytes, &allocations); n != 5 {
			continue
		}
		took := time.Duration(milliseconds * float64(time.Millisecond))
		if total.all += took; strings.HasPrefix(pkg, ourRoot) || strings.HasPrefix(pkg, officialRoot) {
			total.sdk += took
			total.sdkAllocations += allocations
		}
	}
	if err == nil && total.all == 0 {
		err = errors.New("the runtime printed no trace of its initialisers")
	}
	return total, err
}

func (w *workspace) execute(t *target, env ...string) (firstRequest time.Duration, output string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, "", err
	}
	server, watch, address := grpc.NewServer(), new(stopwatch), listener.Addr().String()
	pulumirpc.RegisterResourceMonitorServer(server, watch)
	go func() { _ = server.Serve(listener) }() // If it fails, so does the program.

	cmd := exec.CommandContext(w.ctx, t.binary())
	cmd.Dir = t.dir
	cmd.Env = append(env, "PULUMI_PROJECT=bench", "PULUMI_STACK=bench", "PULUMI_MONITOR="+address, "PULUMI_ENGINE="+address)
	start := time.Now()
	text, err := cmd.CombinedOutput()
	if server.GracefulStop(); err != nil || watch.first.IsZero() {
		return 0, "", errors.Join(fmt.Errorf("%s on %s failed, or registered nothing:\n%s", t.program, t.side, text), err)
	}
	return watch.first.Sub(start), string(text), nil
}

// loadTime returns how long the first use of core/v1 takes, by a program that prints it.
func (w *workspace) loadTime(t *target) (time.Duration, error) {
	output, err := exec.CommandContext(w.ctx, t.binary()).Output()
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(string(output))
}
