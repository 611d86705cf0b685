package crd

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	shop "example.com/user/crd/types/shop.example.com/v1"

	"github.com/lazyk8s/lazyk8s/kubetest"
)

func TestOpenObject(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		shade := shop.WidgetSpec_ShadeArgs{Width: pulumi.Int(30), OtherFields: pulumi.Map{"cloth": pulumi.String("silk")}}
		widget, err := shop.NewWidget(ctx, "lamp", &shop.WidgetArgs{Spec: shop.WidgetSpecArgs{Size: pulumi.Int(1), Shade: shade.ToMap()}})
		if err == nil {
			ctx.Export("shade", widget.Spec.Shade())
			ctx.Export("width", shop.AsWidgetSpec_Shade(widget.Spec.Shade()).Width())
		}
		return err
	}, kubetest.Options{})
	if got, want := fmt.Sprint(stack.Exports), "map[shade:map[cloth:silk width:30] width:30]"; got != want {
		t.Errorf("the exports are %s, want %s", got, want)
	}
}
