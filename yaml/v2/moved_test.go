package v2_test

import (
	"context"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func TestMovedFromV1AliasesEveryOldURN(t *testing.T) {
	const objects = manifest + `---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, stringData: {a: b}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: blank, namespace: null}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: empty, namespace: ""}}`
	for _, prefix := range []string{"", "eu"} {
		under := func(program func(*pulumi.Context, pulumi.ResourceOption) error) *kubetest.Stack {
			return kubetest.Run(t, func(ctx *pulumi.Context) error {
				parent := new(pulumi.ResourceState)
				if err := ctx.RegisterComponentResource("shop:index:App", "app", parent); err != nil {
					return err
				}
				return program(ctx, pulumi.Parent(parent))
			}, kubetest.Options{})
		}
		before := under(func(ctx *pulumi.Context, parent pulumi.ResourceOption) error {
			_, err := yaml.NewConfigGroup(ctx, "app", &yaml.ConfigGroupArgs{YAML: []string{objects}, ResourcePrefix: prefix}, parent)
			return err
		})

		aliases := make(chan pulumi.Alias, 1000)
		record := func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			for _, alias := range args.Opts.Aliases {
				aliases <- alias
			}
			return nil
		}
		after := under(func(ctx *pulumi.Context, parent pulumi.ResourceOption) error {
			_, err := yamlv2.NewConfigGroup(ctx, "app", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(objects)},
				parent, yamlv2.MovedFromV1(prefix), pulumi.Transforms([]pulumi.ResourceTransform{record}))
			return err
		})
		close(aliases)
		var urns []any
		for alias := range aliases {
			urns = append(urns, alias.URN)
		}
		for _, o := range before.Objects {
			if !slices.Contains(urns, any(pulumi.URN(o.Resource.URN))) {
				t.Errorf("no alias is %s", o.Resource.URN)
			}
		}
		if len(before.Objects) != 5 || !after.Object("Secret", "shop", "login").IsSecret("stringData") {
			t.Errorf("the objects were %v, and are %v", before.Objects, after.Objects)
		}
	}
}
