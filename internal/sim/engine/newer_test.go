package engine

import (
	"bytes"
	"context"
	"slices"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

// oneObject is a provider whose cluster holds only the ID "here".
type oneObject struct{ Provider }

func (oneObject) Preview(_ context.Context, r *Resource) (State, error) {
	if r.ID == "here" {
		return State{Outputs: map[string]any{}}, nil
	}
	return State{}, nil
}

// The messages are bytes, as Pulumi v3.277.0 encodes them, since the oldest SDK has no types for them.
func TestNewerProtocol(t *testing.T) {
	e, err := Start(Options{Providers: map[string]Provider{"k": oneObject{}}})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := grpc.NewClient(e.Addr(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = e.Stop(); _ = conn.Close() })
	call := func(method, request string) []byte {
		var req, resp emptypb.Empty
		req.ProtoReflect().SetUnknown([]byte(request))
		if err := conn.Invoke(t.Context(), "/pulumirpc.ResourceMonitor/"+method, &req, &resp); err != nil {
			t.Fatal(err)
		}
		return resp.ProtoReflect().GetUnknown()
	}

	for id, want := range map[string]string{"here": "\x08\x01", "gone": "\x10\x01"} { // exists, unknown
		if got := call("ExistsResource", "\x0a\x05k:m:T\x12\x04"+id); string(got) != want {
			t.Errorf("ExistsResource of %s gave %q", id, got)
		}
	}
	if got := call("ReadResource", "\x0a\x04here\x12\x05k:m:T\x1a\x01n"); !bytes.HasSuffix(got, []byte("\x2a\x04here")) {
		t.Errorf("ReadResource gave no ID: %q", got)
	}
	info, err := pulumirpc.NewResourceMonitorClient(conn).GetDeploymentInfo(t.Context(), new(emptypb.Empty))
	if !slices.Contains(info.GetSupportedFeatures(), 16) {
		t.Errorf("state migrations are not among the features: %v", err)
	}
}
