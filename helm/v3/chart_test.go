package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/internal/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

type m = map[string]any

// plugin answers for the provider plugin, with a chart of one object.
func plugin() *mocks.Recorder {
	return &mocks.Recorder{Reply: m{"result": []any{m{
		"apiVersion": "v1", "kind": "ConfigMap", "data": m{"url": "redis://hunter2@db"},
		"metadata": m{"name": "settings", "namespace": "default", "annotations": m{"checksum": "hunter2"}},
	}}}}
}

func ExampleNewChart() {
	err := plugin().Run(func(ctx *pulumi.Context) error { // This stands in for pulumi.Run.
		chart, err := helm.NewChart(ctx, "cache", helm.ChartArgs{
			Path:   pulumi.String("charts/redis"),
			Values: pulumi.Map{"replicas": pulumi.Int(2)},
		})
		if err != nil {
			return err
		}
		chart.Children().ApplyT(func(children []kubernetes.Child) (int, error) { return fmt.Println(children) })
		return nil
	})
	fmt.Println(err)
	// Output:
	// [v1 ConfigMap default/settings]
	// <nil>
}

func TestSecretValuesMakeChildrenSecret(t *testing.T) {
	secret := pulumi.ToSecret("hunter2").(pulumi.StringOutput)
	for want, args := range map[bool]helm.ChartArgs{
		true:  {Values: pulumi.Map{"auth": pulumi.Map{"password": secret}}},
		false: {Values: pulumi.Map{"auth": pulumi.Bool(false)}, FetchArgs: helm.FetchArgs{Password: secret}},
	} {
		var chart *helm.Chart
		recorder := plugin()
		if err := recorder.Run(func(ctx *pulumi.Context) (err error) {
			chart, err = helm.NewChart(ctx, "cache", args)
			return err
		}); err != nil {
			t.Fatal(err)
		}
		inputs := recorder.Named(t, "default/settings").Inputs
		metadata := inputs["metadata"].ObjectValue()
		if inputs["data"].IsSecret() != want || metadata["annotations"].IsSecret() != want || metadata["name"].IsSecret() || inputs["kind"].IsSecret() {
			t.Errorf("with secret values %v, sent %v", want, inputs)
		}
		found, err := mocks.Await(chart.GetResource("v1/ConfigMap", "settings", ""))
		if _, ok := found.Value.(*kubernetes.GenericResource); !ok {
			t.Errorf("GetResource gave %v and %v", found.Value, err)
		}
		if missing, err := mocks.Await(chart.GetResource("v1/ConfigMap", "settings", "other")); missing.Value != nil || err != nil {
			t.Errorf("GetResource gave %v and %v for a miss", missing.Value, err)
		}
	}
}

func TestPreviewWarnsWhenChildrenCannotBeListed(t *testing.T) {
	noReply := map[string]func(m) (m, error){"kubernetes:helm:template": func(m) (m, error) { return m{}, nil }}
	for name, values := range map[string]pulumi.Map{"unknown values": {"host": pulumi.UnsafeUnknownOutput(nil)}, "unconfigured provider": nil} {
		var chart *helm.Chart
		stack := kubetest.Run(t, func(ctx *pulumi.Context) (err error) {
			chart, err = helm.NewChart(ctx, "cache", helm.ChartArgs{Values: values})
			return err
		}, kubetest.Options{Functions: noReply})
		ready, err := mocks.Await(chart.Ready)
		if len(stack.Warnings) != 1 || !strings.Contains(stack.Warnings[0], `Chart "cache": its objects cannot be listed`) || ready.Known || err != nil {
			t.Errorf("%s: the warnings are %q, and Ready is %v, %v", name, stack.Warnings, ready, err)
		}
	}
}

func TestUpdateTellsNoReplyFromNoObjects(t *testing.T) {
	for want, reply := range map[string]m{"has no result": {}, "expected a": {"result": "text"}, "<nil>": {"result": []any{}}} {
		err := (&mocks.Recorder{Reply: reply}).Run(func(ctx *pulumi.Context) error {
			_, err := helm.NewChart(ctx, "cache", helm.ChartArgs{})
			return err
		})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
