package children_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sdk/children"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
)

func ExampleRegister() {
	err := new(mocks.Recorder).Run(func(ctx *pulumi.Context) error {
		objects, err := children.Objects("objects", []map[string]any{
			{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": "shop"}},
		})
		if err != nil {
			return err
		}
		set, err := children.Register(ctx, objects, children.Settings{Prefix: "eu"})
		fmt.Println(set.Children, children.Find(set.ByKey, "v1/Namespace", "eu-shop", "") != nil)
		return err
	})
	fmt.Println(err)
	// Output:
	// [v1 Namespace shop] true
	// <nil>
}
