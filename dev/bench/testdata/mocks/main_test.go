// This test is added to a program that has the function deploy.
package main

import (
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type mocks struct{ resources atomic.Int32 }

func (m *mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.resources.Add(1)
	outputs := args.Inputs.Copy()
	if args.TypeToken == "kubernetes:core/v1:Service" { // the program exports its address
		ingress := []any{map[string]any{"hostname": "example.com"}}
		outputs["status"] = resource.NewPropertyValue(map[string]any{"loadBalancer": map[string]any{"ingress": ingress}})
	}
	return args.Name + "-id", outputs, nil
}

func (*mocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) { return args.Args, nil }

func TestDeploy(t *testing.T) {
	m := new(mocks)
	if err := pulumi.RunErr(deploy, pulumi.WithMocks("bench", "bench", m)); err != nil || m.resources.Load() == 0 {
		t.Errorf("the program made %d resources: %v", m.resources.Load(), err)
	}
}
