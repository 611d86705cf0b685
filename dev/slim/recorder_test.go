package slim

import (
	"context"
	"encoding/json"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// A recorder is an engine that keeps every request whole, and gives a resource its inputs back as outputs.
type recorder struct {
	rpc.UnimplementedResourceMonitorServer

	mu       sync.Mutex // guards requests
	requests []string
}

// requestsOf runs a program, which must succeed, and returns its requests as sorted JSON.
func requestsOf(t *testing.T, program, dir string) []string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	r := new(recorder)
	server := grpc.NewServer(grpc.UnaryInterceptor(r.record), grpc.WaitForHandlers(true))
	rpc.RegisterResourceMonitorServer(server, r)
	rpc.RegisterEngineServer(server, logger{})
	go func() { _ = server.Serve(listener) }() // a failure shows in the program's

	cmd := exec.CommandContext(t.Context(), program)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "PULUMI_PROJECT=p", "PULUMI_STACK=s", `PULUMI_CONFIG={"p:replicas": "2"}`,
		"PULUMI_MONITOR="+listener.Addr().String(), "PULUMI_ENGINE="+listener.Addr().String())
	output, err := cmd.CombinedOutput()
	server.Stop()
	if err != nil {
		logged := slices.DeleteFunc(r.requests, func(request string) bool { return !strings.Contains(request, "severity") })
		t.Fatalf("%s: %v\n%s%s", program, err, output, logged)
	}
	slices.Sort(r.requests)
	return r.requests
}

func (r *recorder) record(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	message := proto.Clone(request.(proto.Message))
	switch m := message.(type) {
	case *rpc.RegisterResourceRequest: // Pulumi takes these lists from maps
		slices.Sort(m.Dependencies)
		for _, dependencies := range m.PropertyDependencies {
			slices.Sort(dependencies.Urns)
		}
	case *rpc.LogRequest:
		if m.Severity == rpc.LogSeverity_DEBUG {
			return handle(ctx, request)
		}
	}
	text, err := protojson.Marshal(message)
	if err == nil {
		text, err = json.Marshal(json.RawMessage(text)) // protojson varies its spaces on purpose
	}
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.requests = append(r.requests, info.FullMethod+" "+string(text))
	r.mu.Unlock()
	return handle(ctx, request)
}

func urn(token, name string) string { return "urn:pulumi:s::p::" + token + "::" + name }

func (*recorder) SupportsFeature(context.Context, *rpc.SupportsFeatureRequest) (*rpc.SupportsFeatureResponse, error) {
	return &rpc.SupportsFeatureResponse{HasSupport: true}, nil
}

// RegisterResource gives each remote component two children, as resource references.
func (*recorder) RegisterResource(_ context.Context, req *rpc.RegisterResourceRequest) (*rpc.RegisterResourceResponse, error) {
	response := &rpc.RegisterResourceResponse{Urn: urn(req.Type, req.Name), Id: req.Name, Object: req.Object}
	if !req.Remote {
		return response, nil
	}
	var children []any
	for _, token := range []string{"kubernetes:core/v1:ConfigMap", "kubernetes:core/v1:Service"} {
		children = append(children, map[string]any{sig.Key: sig.ResourceReference, "urn": urn(token, req.Name+":child"), "id": "child"})
	}
	var err error
	response.Object, err = structpb.NewStruct(map[string]any{"resources": children})
	return response, err
}

// Invoke answers getResource, which is how a program turns a reference into a resource.
func (*recorder) Invoke(_ context.Context, req *rpc.ResourceInvokeRequest) (*rpc.ResourceInvokeResponse, error) {
	result, err := structpb.NewStruct(map[string]any{
		"urn": req.Args.AsMap()["urn"], "id": "child", "state": map[string]any{"metadata": map[string]any{"name": "child"}},
	})
	return &rpc.ResourceInvokeResponse{Return: result}, err
}

func (*recorder) RegisterResourceOutputs(context.Context, *rpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

type logger struct{ rpc.UnimplementedEngineServer }

func (logger) Log(context.Context, *rpc.LogRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
