// This program compiles with every release.
package main

import (
	"errors"

	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		var errs []error
		add := func(kind, name, namespace string, fields pulumi.Map) {
			metadata := pulumi.Map{"name": pulumi.String(name)}
			if namespace != "" {
				metadata["namespace"] = pulumi.String(namespace)
			}
			fields["metadata"] = metadata
			_, err := kubernetes.NewResource(ctx, "kubernetes:"+kind, name, fields)
			errs = append(errs, err)
		}
		add("core/v1:Namespace", "shop", "", pulumi.Map{})
		add("core/v1:ConfigMap", "settings", "shop", pulumi.Map{"data": pulumi.StringMap{"on": pulumi.String("yes"), "text": pulumi.String("a\nb\n")}})
		add("core/v1:Secret", "login", "shop", pulumi.Map{"stringData": pulumi.StringMap{"password": pulumi.String("an example")}})
		add("rbac.authorization.k8s.io/v1:ClusterRole", "system:Reader", "", pulumi.Map{})
		if !config.GetBool(ctx, "small") {
			add("core/v1:ServiceAccount", "spare", "shop", pulumi.Map{})
		}
		return errors.Join(errs...)
	})
}
