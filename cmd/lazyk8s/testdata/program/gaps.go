package main

import (
	"encoding/base64"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	"github.com/lazyk8s/lazyk8s/yaml"
)

type maker struct{ ctx *pulumi.Context }

func (m maker) create(vpc string) (bool, error) { return true, configMap(m.ctx, "method-"+vpc, nil) }

// skipped has one function that runs for a known value and is skipped for an unknown one.
func skipped(ctx *pulumi.Context) error {
	network, err := pulumi.NewStackReference(ctx, "acme/network/prod", nil)
	vpc := network.GetStringOutput(pulumi.String("vpc"))
	for name, output := range map[string]pulumi.StringOutput{"a": pulumi.String("x").ToStringOutput(), "b": vpc} {
		ctx.Export(name, output.ApplyT(func(string) (bool, error) { return true, configMap(ctx, name, nil) }))
	}
	ctx.Export("method", vpc.ApplyT(maker{ctx}.create))
	ctx.Export("generic", pulumix.ApplyErr(vpc, func(vpc string) (bool, error) { return true, configMap(ctx, "generic-"+vpc, nil) }))
	return err
}

// harmless has a function that is never reached, and skipped ones that create nothing.
func harmless(ctx *pulumi.Context) error {
	network, err := pulumi.NewStackReference(ctx, "acme/network/prod", nil)
	vpc := network.GetStringOutput(pulumi.String("vpc"))
	if ctx.Stack() == "other" {
		vpc.ApplyT(maker{ctx}.create)
	}
	ctx.Export("all", pulumi.All(
		vpc.ApplyT(strings.ToUpper), vpc.ApplyT(hash), vpc.ApplyT(base64.StdEncoding.DecodeString), pulumi.Sprintf("%s", vpc),
		vpc.ApplyT(func(vpc string) string { return config.Get(ctx, vpc) + ctx.Stack() }),
		pulumix.Apply(vpc, hash),
	))
	return err
}

// waiting has two components that wait for each other.
func waiting(ctx *pulumi.Context) error {
	release, resolve, _ := ctx.NewOutput()
	after := release.ApplyT(func(r any) []pulumi.Resource { return []pulumi.Resource{r.(pulumi.Resource)} }).(pulumi.ResourceArrayOutput)
	group := func(name string, opt pulumi.ResourceOption) pulumi.Resource {
		text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
		group, _ := yaml.NewConfigGroup(ctx, name, &yaml.ConfigGroupArgs{YAML: []string{text}}, opt)
		return group
	}
	resolve(group("b", pulumi.DependsOn([]pulumi.Resource{group("a", pulumi.DependsOnInputs(after))})))
	return nil
}
