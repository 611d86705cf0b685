// This program uses both SDKs. It talks to the monitor of `lazyk8s render`.
package main

import (
	"errors"
	"fmt"

	theirroot "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	theirrbac "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/rbac/v1"
	theiryaml "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes"
	ourrbac "github.com/lazyk8s/lazyk8s/rbac/v1"
	ouryaml "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func role(name string) pulumi.String {
	return pulumi.String("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: " + name + "}}")
}

// Each type assertion panics if an SDK is handed the other's type.
func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		provider, err := theirroot.NewProvider(ctx, "official", &theirroot.ProviderArgs{Namespace: pulumi.String("shop")})
		if err != nil {
			return err
		}
		theirs, theirErr := theiryaml.NewConfigGroup(ctx, "theirs", &theiryaml.ConfigGroupArgs{Yaml: role("theirs")})
		ours, ourErr := ouryaml.NewConfigGroup(ctx, "ours", &ouryaml.ConfigGroupArgs{Yaml: role("ours")}, pulumi.Provider(provider))
		_, typedErr := ourrbac.NewRole(ctx, "typed", nil, pulumi.Provider(provider))
		if err := errors.Join(theirErr, ourErr, typedErr); err != nil {
			return err
		}
		ctx.Export("seen", pulumi.All(
			theirs.Resources.ApplyT(func(all []any) any { return all[0].(*theirrbac.Role).Metadata.Name().Elem() }),
			ours.Resources.ApplyT(func(all []any) any { return all[0].(*ourrbac.Role).Metadata.Name().Elem() }),
			kubernetes.Lookup[ourrbac.RoleOutput](ours, "shop", "ours").Metadata().Namespace().Elem(),
			pulumi.ToOutput(theirrbac.RoleRef{Name: "their-output"}).(theirrbac.RoleRefOutput).Name(),
			pulumi.ToOutput(ourrbac.RoleRef{Name: "our-output"}).(ourrbac.RoleRefOutput).Name(),
		).ApplyT(func(seen []any) (int, error) { return fmt.Println("seen:", seen) }))
		return nil
	})
}
