package parity

import (
	"reflect"
	"strconv"
	"testing"

	theirapps "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	ourapps "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

func TestDeploymentAllocatesNoMoreThanTheOfficialOne(t *testing.T) {
	const count = 200
	allocations := func(s sdk, constructor any) float64 {
		args := reflect.New(reflect.TypeOf(constructor).In(2).Elem())
		f := filler{mode: mode{name: "sparse", optional: 0.3}, concrete: concreteTypes(s.inputs)}
		f.fill(args.Elem(), "", 0, func(field string) bool { return field == "Spec" })
		return testing.AllocsPerRun(3, func() {
			if err := (mocks.Discard{}).Run(func(ctx *pulumi.Context) (err error) {
				for i := 0; i < count && err == nil; i++ {
					// The official constructor writes to its arguments.
					own := reflect.New(args.Type().Elem())
					own.Elem().Set(args.Elem())
					err = call(constructor, ctx, strconv.Itoa(i), own.Interface())
				}
				return err
			}); err != nil {
				t.Fatal(err)
			}
		}) / count
	}
	theirs, ours := allocations(theirSDK, theirapps.NewDeployment), allocations(ourSDK, ourapps.NewDeployment)
	if t.Logf("allocations for each Deployment: official %.0f, lazyk8s %.0f", theirs, ours); ours > theirs {
		t.Error("ours allocates more")
	}
}
