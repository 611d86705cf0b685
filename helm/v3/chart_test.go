package helm_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

type m = map[string]any

// plugin answers for the provider plugin, with a chart of one object.
func plugin() *mocks.Recorder {
	return &mocks.Recorder{Reply: m{"result": []any{m{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": m{"name": "settings", "namespace": "default"},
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

func deploy(t *testing.T, recorder *mocks.Recorder, args helm.ChartArgs) (chart *helm.Chart) {
	t.Helper()
	if err := recorder.Run(func(ctx *pulumi.Context) (err error) {
		chart, err = helm.NewChart(ctx, "cache", args)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return chart
}

func TestSecretValuesStaySecretInChildren(t *testing.T) {
	const password = `hunter "2"&`
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	shown := m{
		"inside": "redis://" + password + "@db", "upper": strings.ToUpper(password), "quoted": strconv.Quote(password),
		"query": url.QueryEscape(password), "shift0": encode(password), "shift1": encode(":" + password + "!"), "shift2": encode("u:" + password),
		"indented": "key: |\n  first line\n  second line", "number": 86753090, "asKey": m{password: "x"}, "list": []any{"a", password},
	}
	secret := pulumi.ToSecret(password).(pulumi.StringOutput)
	others := pulumi.ToSecret(m{"pem": "first line\nsecond line\n", "pin": 86753090})
	for want, args := range map[bool]helm.ChartArgs{
		true:  {Values: pulumi.Map{"auth": pulumi.Array{pulumi.StringMap{"password": secret}}, "others": others, "public": pulumi.String("public")}},
		false: {Values: pulumi.Map{"auth": pulumi.Bool(false)}, FetchArgs: helm.FetchArgs{Password: secret}},
	} {
		recorder := &mocks.Recorder{Reply: m{"result": []any{
			m{"apiVersion": "example.com/v1", "kind": "Cache", "metadata": m{"name": "cache"}, "spec": shown, "other": m{"a": "public"}},
		}}}
		deploy(t, recorder, args)
		inputs := recorder.Resources[0].Inputs
		for key, value := range inputs["spec"].ObjectValue() {
			if value.ContainsSecrets() != want {
				t.Errorf("with secret values %v, %s is %v", want, key, value)
			}
		}
		if inputs["other"].ContainsSecrets() || inputs["metadata"].ContainsSecrets() {
			t.Errorf("too much is secret: %v", inputs)
		}
	}
}

func TestGetResource(t *testing.T) {
	chart := deploy(t, plugin(), helm.ChartArgs{})
	found, err := mocks.Await(chart.GetResource("v1/ConfigMap", "settings", ""))
	if _, ok := found.Value.(*kubernetes.GenericResource); !ok {
		t.Errorf("got %v and %v", found.Value, err)
	}
	if missing, err := mocks.Await(chart.GetResource("v1/ConfigMap", "settings", "other")); missing.Value != nil || err != nil {
		t.Errorf("got %v and %v for a miss", missing.Value, err)
	}
}

func TestPreviewWarnsWhenChildrenCannotBeListed(t *testing.T) {
	noReply := map[string]func(m) (m, error){"kubernetes:helm:template": func(m) (m, error) { return m{}, nil }}
	for name, values := range map[string]pulumi.Map{"unknown values": {"host": pulumi.UnsafeUnknownOutput(nil)}, "unconfigured provider": nil} {
		var chart *helm.Chart
		stack := kubetest.Run(t, func(ctx *pulumi.Context) (err error) {
			chart, err = helm.NewChart(ctx, "cache", helm.ChartArgs{Values: values})
			return err
		}, kubetest.Options{Functions: noReply, AllowUnknown: true})
		ready, err := mocks.Await(chart.Ready)
		if !strings.Contains(strings.Join(stack.Warnings, "\n"), `Chart "cache": its objects cannot be listed`) || ready.Known || err != nil {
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
