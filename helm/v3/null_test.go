package helm_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helm "github.com/lazyk8s/lazyk8s/helm/v3"
	helmv4 "github.com/lazyk8s/lazyk8s/helm/v4"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

// filesOf describes the values files that a resource was registered with.
func filesOf(r pulumi.MockResourceArgs) string {
	files, sent := r.Inputs["valueYamlFiles"]
	if !sent {
		return "none"
	}
	var texts []string
	if files.IsSecret() {
		texts, files = []string{"secret"}, files.SecretValue().Element
	} else if files.IsOutput() && files.OutputValue().Secret {
		texts, files = []string{"secret"}, files.OutputValue().Element
	}
	for _, file := range files.ArrayValue() {
		texts = append(texts, file.AssetValue().Text)
	}
	return strings.Join(texts, " ")
}

func TestNullReachesHelmInAValuesFile(t *testing.T) {
	const nulls = `{"limits":{"cpu":null}}`
	own := pulumi.AssetOrArchiveArray{pulumi.NewStringAsset("own")}
	tree := func() m { return m{"limits": m{"cpu": helm.Null(), "memory": "1Gi", "plain": nil}} }
	applied := func(tree m) pulumi.MapInput {
		return pulumi.ToOutput(true).ApplyT(func(bool) m { return tree }).(pulumi.MapOutput)
	}
	for name, c := range map[string]struct {
		values pulumi.MapInput
		files  pulumi.AssetOrArchiveArrayInput
		want   string
	}{
		"inputs":         {pulumi.Map{"limits": pulumi.Map{"cpu": helm.Null(), "memory": pulumi.String("1Gi"), "plain": nil}}, own, "own " + nulls},
		"ToMap":          {pulumi.ToMap(tree()), nil, nulls},
		"ToMap resolved": {pulumi.ToMap(tree()).ToMapOutput(), own.ToAssetOrArchiveArrayOutput(), "own " + nulls},
		"ApplyT":         {applied(tree()), nil, nulls},
		"secret":         {pulumi.ToSecret(pulumi.ToMap(tree())).(pulumi.MapOutput), nil, "secret " + nulls},
		"no Null":        {pulumi.ToMap(m{"limits": m{"cpu": nil, "memory": "1Gi"}}), nil, "none"},
		"secret no Null": {pulumi.ToSecret(applied(m{"limits": m{"memory": "1Gi"}})).(pulumi.MapOutput), own, "own"},
	} {
		recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
			_, releaseErr := helm.NewRelease(ctx, "release", &helm.ReleaseArgs{Chart: pulumi.String("c"), Values: c.values, ValueYamlFiles: c.files})
			_, chartErr := helmv4.NewChart(ctx, "chart", &helmv4.ChartArgs{Chart: pulumi.String("c"), Values: c.values, ValueYamlFiles: c.files})
			return errors.Join(releaseErr, chartErr)
		})
		for _, r := range recorder.Resources {
			values := fmt.Sprint(r.RegisterRPC.GetObject().AsMap()["values"])
			if got := filesOf(r); got != c.want || !strings.Contains(values, "map[limits:map[memory:1Gi]]") {
				t.Errorf("%s, %s: the files are %s, want %s; the values are %s", name, r.Name, got, c.want, values)
			}
		}
	}
}

func TestNullInAV3Chart(t *testing.T) {
	recorder := plugin()
	deploy(t, recorder, helm.ChartArgs{Values: pulumi.Map{"limits": helm.Null()}})
	if options := recorder.Calls[0].Args["jsonOpts"].StringValue(); !strings.Contains(options, `"values":{"limits":null}`) {
		t.Errorf("the plugin got %s", options)
	}
}
