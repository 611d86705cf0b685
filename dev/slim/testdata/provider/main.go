// This is a component provider. Started with no argument, it acts as the engine, and starts itself as the plugin.
package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
)

const inputsJSON = `{"spec": {"affinity": {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}}}}`

func main() {
	if len(os.Args) > 1 {
		must(0, provider.ComponentMain("app", "1.0.0", []byte("{}"), construct))
		return
	}
	plugin := exec.Command(os.Args[0], os.Getenv("PULUMI_ENGINE"))
	plugin.Stderr = os.Stderr
	stdout := must(plugin.StdoutPipe())
	must(0, plugin.Start())
	port := strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
	client := rpc.NewResourceProviderClient(must(grpc.NewClient("127.0.0.1:"+port, grpc.WithTransportCredentials(insecure.NewCredentials()))))

	ctx, inputs := context.Background(), new(structpb.Struct)
	must(0, inputs.UnmarshalJSON([]byte(inputsJSON)))
	fmt.Println("version", must(client.GetPluginInfo(ctx, new(emptypb.Empty))).GetVersion())
	component := must(client.Construct(ctx, &rpc.ConstructRequest{
		Project: os.Getenv("PULUMI_PROJECT"), Stack: os.Getenv("PULUMI_STACK"), MonitorEndpoint: os.Getenv("PULUMI_MONITOR"),
		Type: "app:index:App", Name: "app", Inputs: inputs,
	}))
	fmt.Println("constructed", component.GetUrn(), component.GetState().AsMap())
	must(0, plugin.Process.Signal(os.Interrupt))
	fmt.Println("the plugin ends with", plugin.Wait())
}

type app struct {
	pulumi.ResourceState

	Name pulumi.StringPtrOutput `pulumi:"name"`
}

func construct(ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, opts pulumi.ResourceOption) (*provider.ConstructResult, error) {
	var args struct {
		Spec corev1.PodSpecPtrInput `pulumi:"spec"`
	}
	component := new(app)
	must(0, inputs.CopyTo(&args))
	must(0, ctx.RegisterComponentResource(token, name, component, opts))
	must(0, ctx.Log.Info(fmt.Sprintf("the spec is %T", args.Spec), nil))
	component.Name = must(corev1.NewPod(ctx, name, &corev1.PodArgs{Spec: args.Spec}, pulumi.Parent(component))).Metadata.Name()
	return provider.NewConstructResult(component)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
