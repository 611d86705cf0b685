package v2_test

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
	rbacv1 "github.com/lazyk8s/lazyk8s/rbac/v1"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

const manifest = `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "app:system:reader"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}
`

func TestChildrenAreFoundWhateverThePrefix(t *testing.T) {
	for _, prefix := range []pulumi.StringPtrInput{nil, pulumi.String(""), pulumi.String("a/b:c"), pulumi.String("late").ToStringOutput()} {
		stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
			group, err := yamlv2.NewConfigGroup(ctx, "app", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(manifest), ResourcePrefix: prefix})
			if err != nil {
				return err
			}
			ctx.Export("role", kubernetes.Lookup[rbacv1.ClusterRoleOutput](group, "", "app:system:reader").Metadata().Name())
			ctx.Export("children", group.Children().ApplyT(func(children []kubernetes.Child) string { return fmt.Sprint(children) }))
			ctx.Export("unlinked", group.Resources.ApplyT(func(all []any) any {
				return all[1].(*kubernetes.GenericResource).Metadata.Name()
			}))
			return nil
		}, kubetest.Options{})
		const want = "map[children:[rbac.authorization.k8s.io/v1 ClusterRole app:system:reader v1 ConfigMap default/settings] role:app:system:reader unlinked:settings]"
		if got := fmt.Sprint(stack.Exports); got != want {
			t.Errorf("with the prefix %v: %s", prefix, got)
		}
	}
}

func TestKinds(t *testing.T) {
	if !yamlv2.IsListKind("v1", "List") || !yamlv2.IsListKind("apps/v1", "DeploymentList") || yamlv2.IsListKind("example.com/v1", "AllowList") {
		t.Error("IsListKind is wrong")
	}
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := yamlv2.RegisterResource(ctx, "v1", "Secret", "login", pulumi.Map{"data": pulumi.StringMap{}})
		return err
	})
	if r := recorder.Resources[0]; r.TypeToken != "kubernetes:core/v1:Secret" || !r.Inputs["data"].IsSecret() || r.RegisterRPC.GetVersion() != "" {
		t.Errorf("sent %v", r.RegisterRPC)
	}
}
