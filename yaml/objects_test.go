package yaml_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	rbacv1 "github.com/lazyk8s/lazyk8s/rbac/v1"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func TestAComponentOfOnesOwn(t *testing.T) {
	objects := []m{{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": m{"name": "reader"}}}
	var byKey map[string]pulumi.Resource
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		provider, err := kubernetes.NewProvider(ctx, "cluster", nil)
		if err != nil {
			return err
		}
		component, opts := new(pulumi.ResourceState), []pulumi.ResourceOption{pulumi.Provider(provider), pulumi.Version("4.1.0")}
		registerErr := ctx.RegisterComponentResource("acme:index:App", "app", component, opts...)
		childOptions, childErr := yaml.GetChildOptions(component, opts)
		invokeOptions, invokeErr := yaml.GetInvokeOptions(opts)
		byKey, err = yaml.ParseYamlObjects(ctx, objects, yaml.AddSkipAwaitTransformation(nil), "eu", childOptions...)
		return errors.Join(registerErr, childErr, invokeErr, err, ctx.Invoke("kubernetes:yaml:decode", nil, new(struct{}), invokeOptions...))
	})
	if _, ok := byKey["rbac.authorization.k8s.io/v1/Role::eu-reader"].(*rbacv1.Role); !ok {
		t.Errorf("the children are %v", byKey)
	}
	role := recorder.Named(t, "eu-reader").RegisterRPC
	if !strings.HasSuffix(role.GetParent(), "::app") || !strings.Contains(role.GetProvider(), "::cluster::") ||
		role.GetVersion() != "4.1.0" || !strings.Contains(role.String(), "pulumi.com/skipAwait") {
		t.Errorf("sent %v", role)
	}
	if got := recorder.Calls[0].Provider; got != role.GetProvider() {
		t.Errorf("the invoke went to the provider %q", got)
	}
}
