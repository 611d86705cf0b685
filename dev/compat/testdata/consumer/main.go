// This program uses client-go and lazyk8s together. Package rest is enough of client-go:
// it stops compiling when apimachinery is raised past client-go's own version.
package main

import (
	"fmt"
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/lazyk8s/lazyk8s/kubernetes/native"
)

func main() {
	cluster := rest.Config{Host: "https://cluster.example"}
	object := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap",
		"metadata": map[string]any{"name": "cluster"},
		"data":     map[string]any{"host": cluster.Host},
	}}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		_, err := native.NewResource(ctx, "cluster", object, runtime.NewScheme())
		return err
	}, pulumi.WithMocks("user", "test", printer{}))
	if err != nil {
		log.Fatal(err)
	}
}

// A printer prints what the program sends to Pulumi.
type printer struct{}

func (printer) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	fmt.Println(args.TypeToken, args.Inputs["data"].ObjectValue()["host"].StringValue())
	return args.Name, args.Inputs, nil
}

func (printer) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }
