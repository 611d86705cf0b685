// A component provider fills its arguments with types that its source never names, registered or not.
//
// want: registered is compute.DiskArgs
// want: unregistered is compute.DiskPtrOutput
// want: "user":"ada"
package main

import (
	os "os"

	nativecompute "example.com/added/native/compute"
	"example.com/infra/sdks/cloud/compute"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

func init() {
	cases["component"] = func(ctx *pulumi.Context) {
		disk := map[string]any{"gigabytes": 1, "encryption": map[string]any{"key": map[string]any{"owner": map[string]any{"user": "ada"}}}}
		request := &rpc.ConstructRequest{
			Project: ctx.Project(), Stack: ctx.Stack(), MonitorEndpoint: os.Getenv("PULUMI_MONITOR"),
			Inputs: must(structpb.NewStruct(map[string]any{"registered": disk, "unregistered": disk})),
		}
		must(provider.Construct(ctx.Context(), request, nil,
			func(inner *pulumi.Context, _, _ string, inputs provider.ConstructInputs, _ pulumi.ResourceOption) (*provider.ConstructResult, error) {
				var args struct {
					Registered   compute.DiskPtrInput       `pulumi:"registered"`
					Unregistered nativecompute.DiskPtrInput `pulumi:"unregistered"`
				}
				err := inputs.CopyTo(&args)
				show(ctx, "registered", args.Registered)
				show(ctx, "unregistered", args.Unregistered)
				server := must(compute.NewServer(inner, "server", &compute.ServerArgs{Disk: args.Registered}))
				return &provider.ConstructResult{URN: server.URN(), State: pulumi.Map{"disk": server.Disk}}, err
			}))
	}
}
