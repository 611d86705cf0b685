// This program uses the package generated from drum.yaml, and prints what reaches the engine.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	toysv1 "example.com/infra/crds/toys.example.com/v1"
)

type mocks struct{}

func (mocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

func (mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	spec := args.Inputs["spec"].MapRepl(nil, func(v resource.PropertyValue) (any, bool) { return "secret", v.IsSecret() })
	fmt.Println(args.Name, "sends", spec, "and was", args.RegisterRPC.GetAliases()[0].GetSpec().GetType())
	return args.Name, args.Inputs, nil
}

func main() {
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		for _, drum := range []struct {
			name string
			spec pulumi.MapInput
		}{
			{"map", pulumi.Map{"size": pulumi.Int(12), "Size": pulumi.String("undeclared"), "port": pulumi.Int(80)}},
			{"typed", toysv1.DrumSpecArgs{
				Size:        pulumi.Int(14),
				Port:        pulumi.ToSecret("http"),
				Skins:       toysv1.DrumSpec_SkinsArray{toysv1.DrumSpec_SkinsArgs{Material: pulumi.String("calf")}},
				OtherFields: pulumi.Map{"colour": pulumi.String("red"), "size": pulumi.Int(1)},
			}.ToMap()},
			{"wrong", pulumi.Map{"size": pulumi.Float64(1.5)}},
		} {
			created, err := toysv1.NewDrum(ctx, drum.name, &toysv1.DrumArgs{Spec: drum.spec})
			if err != nil {
				return err
			}
			var spec pulumi.MapOutput = created.Spec
			size, err := internals.UnsafeAwaitOutput(context.Background(), toysv1.AsDrumSpec(spec).Size())
			if err != nil {
				fmt.Println(drum.name, "fails:", err)
			} else {
				fmt.Println(drum.name, "reads", size.Value, "with secret", size.Secret)
			}
		}
		return nil
	}, pulumi.WithMocks("project", "stack", mocks{}))
	if err != nil {
		log.Println(err)
	}
}
