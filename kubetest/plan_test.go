package kubetest_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

func TestPlanFrom(t *testing.T) {
	type m = map[string]any
	deploy := func(password string) *kubetest.Stack {
		return kubetest.Run(t, func(ctx *pulumi.Context) error {
			settings, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", "settings", kubernetes.UntypedArgs{
				"metadata": m{"name": "settings"}, "data": m{"url": "db://" + strings.ToUpper(config.Require(ctx, "password"))},
			})
			if err != nil {
				return err
			}
			_, err = kubernetes.NewResource(ctx, "kubernetes:core/v1:PersistentVolumeClaim", "data", kubernetes.UntypedArgs{
				"metadata": m{"name": "data", "annotations": m{"for": settings.ID()}},
			})
			return err
		}, kubetest.Options{Secrets: map[string]string{"password": password}})
	}
	before := deploy("hunter2")
	if plan := deploy("hunter2").PlanFrom(before); len(plan.Steps) > 0 {
		t.Errorf("the same program gives\n%s", plan)
	}

	plan := deploy("hunter3").PlanFrom(before)
	const want = `± ConfigMap settings (replaced, deleting first)
    ! A change of data forces a replacement.
    ! data.url: the secret value changed
± PersistentVolumeClaim data (replaced, deleting first; CAN LOSE DATA)
    ! It is deleted along with ConfigMap "settings", because its metadata uses an output of that resource.`
	if plan.String() != want {
		t.Errorf("got\n%s\nwant\n%s", plan, want)
	}
	if steps := plan.Only("delete", "replace"); len(steps) != 2 || steps[0].ForcedBy[0] != "data" || !steps[1].LosesData || len(plan.Only("update")) > 0 {
		t.Errorf("got %#v", steps)
	}
}
