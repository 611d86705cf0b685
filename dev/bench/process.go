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
func (w *workspace) start(t *target) error {
	first, _, err := w.execute(t)
	if err != nil {
		return err
	}
	w.add(t, firstRequest, first.Seconds()*1000)
	_, trace, err := w.execute(t, "GODEBUG=inittrace=1")
	if err == nil && !strings.Contains(trace, "init runtime") {
		err = errors.New("the runtime printed no trace of its initialisers")
	}
	total := 0.0
	for line := range strings.Lines(trace) {
		var pkg string
		var at, milliseconds float64
		if n, _ := fmt.Sscanf(line, "init %s @%f ms, %f ms clock", &pkg, &at, &milliseconds); n == 3 &&
			(strings.HasPrefix(pkg, ourRoot) || strings.HasPrefix(pkg, officialRoot)) {
			total += milliseconds
		}
	}
	w.add(t, initShare, total)
	return err
}

func (w *workspace) execute(t *target, env ...string) (untilFirst time.Duration, output string, err error) {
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
