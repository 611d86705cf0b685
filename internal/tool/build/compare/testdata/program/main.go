// This program has a small SDK of its own. The variable FAULT and the executable's name choose how it goes wrong.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

type Server struct {
	pulumi.CustomResourceState

	Disk DiskOutput `pulumi:"disk"`
}

type Disk struct {
	Size   int               `pulumi:"size"`
	Labels map[string]string `pulumi:"labels"`
}

type DiskOutput struct{ *pulumi.OutputState }

func (DiskOutput) ElementType() reflect.Type { return reflect.TypeOf((*Disk)(nil)).Elem() }

func NewServer(ctx *pulumi.Context, name string, args pulumi.Map, opts ...pulumi.ResourceOption) (*Server, error) {
	var resource Server
	return &resource, ctx.RegisterResource("cloud:index:Server", name, args, &resource, opts...)
}

func main() {
	fault := func(name string) bool { return os.Getenv("FAULT") == name && filepath.Base(os.Args[0]) == "slim" }
	pulumi.Run(func(ctx *pulumi.Context) error {
		password := config.Get(ctx, "password")
		args := pulumi.Map{"zone": pulumi.String("a")}
		switch {
		case fault("input"):
			args["zone"], args[password] = pulumi.String(password), pulumi.Int(1)
		case fault("extra"):
			if _, err := NewServer(ctx, password, nil); err != nil {
				return err
			}
		case fault("exit"), os.Getenv("FAULT") == "failure":
			return errors.New("failed")
		case os.Getenv("FAULT") == "random":
			args["zone"] = pulumi.String(rand.Text())
		}
		var others []pulumi.Resource
		for name := range map[string]bool{"a": true, "b": true, "c": true, "d": true} {
			other, err := NewServer(ctx, name, nil)
			if err != nil {
				return err
			}
			others = append(others, other)
		}
		server, err := NewServer(ctx, "web", args, pulumi.DependsOn(others), pulumi.Transforms([]pulumi.ResourceTransform{
			func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
				return &pulumi.ResourceTransformResult{Props: pulumi.Map{"transformed": pulumi.Bool(fault("transform"))}, Opts: args.Opts}
			},
		}))
		ctx.Export("disk", server.Disk.ApplyT(func(disk Disk) Disk {
			if fault("decoding") {
				disk.Labels = nil
			}
			return disk
		}))
		return err
	})
}
