package impl_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
)

func ExampleFields() {
	fmt.Println(impl.Fields(pulumi.Map{"empty": pulumi.Array{}, "unset": pulumi.Array(nil)}))
	// Output: map[empty:[]] <nil>
}
