package engine

import (
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// Pulumi's Go SDK shows a transform only some of these options, so this test reads the request.
func TestTransformOptions(t *testing.T) {
	yes, no, trigger := true, false, structpb.NewStringValue("v2")
	parent := &Resource{options: &pulumirpc.TransformResourceOptions{
		Protect: &yes, RetainOnDelete: &yes, DeletedWith: "owner", Providers: map[string]string{"kubernetes": "east"},
	}}
	got := optionsOf(&pulumirpc.RegisterResourceRequest{
		Type: "kubernetes:core/v1:Pod", Custom: true, RetainOnDelete: &no, ReplaceWith: []string{"other"}, ReplacementTrigger: trigger,
	}, parent)
	want := &pulumirpc.TransformResourceOptions{
		Protect: &yes, RetainOnDelete: &no, DeletedWith: "owner", Provider: "east", ReplaceWith: []string{"other"}, ReplacementTrigger: trigger,
	}
	if !proto.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
