// A component provider's arguments are filled by reflection, with Args types that its source never names.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
)

const inputsJSON = `{"spec": {"affinity": {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone"}]}}}}`

func main() {
	inputs := new(structpb.Struct)
	if err := inputs.UnmarshalJSON([]byte(inputsJSON)); err != nil {
		log.Fatal(err)
	}
	request := &rpc.ConstructRequest{Project: "p", Stack: "s", MonitorEndpoint: os.Getenv("PULUMI_MONITOR"), Inputs: inputs}
	if _, err := provider.Construct(context.Background(), request, nil, construct); err != nil {
		log.Fatal(err)
	}
}

func construct(ctx *pulumi.Context, _, _ string, inputs provider.ConstructInputs, _ pulumi.ResourceOption) (*provider.ConstructResult, error) {
	var args struct {
		Spec corev1.PodSpecPtrInput `pulumi:"spec"`
	}
	if err := inputs.CopyTo(&args); err != nil {
		return nil, err
	}
	pod, err := corev1.NewPod(ctx, fmt.Sprintf("%T", args.Spec), &corev1.PodArgs{Spec: args.Spec})
	if err != nil {
		return nil, err
	}
	return &provider.ConstructResult{URN: pod.URN(), State: pulumi.Map{}}, nil
}
