package kubernetes_test

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	rbacv1 "github.com/lazyk8s/lazyk8s/rbac/v1"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// run stands in for pulumi.Run.
func run(program pulumi.RunFunc) {
	if err := new(mocks.Recorder).Run(program); err != nil {
		fmt.Println(err)
	}
}

func ExamplePreload() {
	const rbac = "rbac.authorization.k8s.io/v1"
	fmt.Println(kubernetes.Preload(rbac), slices.Contains(kubernetes.Loaded(), rbac))
	// Output: <nil> true
}

func ExampleNewResource() {
	run(func(ctx *pulumi.Context) error {
		// This program imports rbac/v1, and not core/v1.
		for _, token := range []string{"kubernetes:rbac.authorization.k8s.io/v1:Role", "kubernetes:core/v1:ServiceAccount"} {
			resource, err := kubernetes.NewResource(ctx, token, "reader", kubernetes.UntypedArgs{"metadata": map[string]any{"name": "reader"}})
			if err != nil {
				return err
			}
			fmt.Printf("%T\n", resource)
		}
		return nil
	})
	// Output:
	// *v1.Role
	// *kubernetes.GenericResource
}

func ExampleLookup() {
	run(func(ctx *pulumi.Context) error {
		group, err := yaml.NewConfigGroup(ctx, "roles", &yaml.ConfigGroupArgs{YAML: []string{`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules: [{verbs: [get, list]}]
`}})
		if err != nil {
			return err
		}
		role := kubernetes.Lookup[rbacv1.RoleOutput](group, "shop", "reader")
		role.Rules().ApplyT(func(rules []rbacv1.PolicyRule) (int, error) { return fmt.Println(rules[0].Verbs) })
		return nil
	})
	// Output: [get list]
}
