package crd

import (
	"encoding/json"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	shop "example.com/user/crd/types/shop.example.com/v1"
	"example.com/user/crd/types/shop.example.com/v1/patch"
	"github.com/lazyk8s/lazyk8s/kubetest"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	metav1patch "github.com/lazyk8s/lazyk8s/meta/v1/patch"
)

func program(ctx *pulumi.Context) error {
	widget, err := shop.NewWidget(ctx, "lamp", &shop.WidgetArgs{
		Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("lamp")},
		Spec: shop.WidgetSpecArgs{
			Colour:  pulumi.String("red"),
			Enabled: pulumi.Bool(true),
			Extra:   pulumi.Map{"any": pulumi.Int(1)},
			Grid:    pulumi.ToStringArrayArray([][]string{{"a"}}),
			Labels:  pulumi.StringMap{"room": pulumi.String("hall")},
			Parts:   shop.WidgetSpec_PartsArray{shop.WidgetSpec_PartsArgs{Name: pulumi.String("bulb")}},
			Port:    pulumi.String("http"),
			Ratio:   pulumi.Float64(0.5),
			Size:    pulumi.Int(3),
			Slots:   shop.WidgetSpec_SlotsMap{"top": shop.WidgetSpec_SlotsArgs{Count: pulumi.Int(2)}},
		},
	})
	if err != nil {
		return err
	}
	ctx.Export("part", widget.Spec.Parts().Index(pulumi.Int(0)).Name())
	_, err = patch.NewWidgetPatch(ctx, "resize", &patch.WidgetPatchArgs{
		Metadata: metav1patch.ObjectMetaPatchArgs{Name: pulumi.String("other")},
		Spec:     patch.WidgetSpecPatchArgs{Size: pulumi.Int(4)},
	})
	return err
}

func TestWidget(t *testing.T) {
	stack := kubetest.Run(t, program, kubetest.Options{})
	const want = `{"colour":"red","enabled":true,"extra":{"any":1},"grid":[["a"]],"labels":{"room":"hall"},` +
		`"parts":[{"name":"bulb"}],"port":"http","ratio":0.5,"size":3,"slots":{"top":{"count":2}}}`
	if got, err := json.Marshal(kubetest.Get[shop.WidgetType](stack, "", "lamp").Spec); string(got) != want {
		t.Errorf("the spec is %s, %v\nwant %s", got, err, want)
	}
	if got := stack.Exports["part"]; got != "bulb" {
		t.Errorf("the exported part is %v", got)
	}
}
