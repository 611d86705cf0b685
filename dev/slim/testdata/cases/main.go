// Each other file here is one case, which reaches something in a generated SDK that its source does not name.
// A case is built slim with this file alone, so that nothing which another case names can hide a fault.
// Each line that starts with "want:" gives a text of the requests, and so shows that the case got there.
package main

import (
	"fmt"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

var cases = map[string]func(*pulumi.Context){}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		cases[os.Getenv("CASE")](ctx)
		return nil
	})
}

// show exports a value, and the name of its type.
func show(ctx *pulumi.Context, name string, value any) {
	ctx.Export(name+" type", pulumi.String(fmt.Sprintf("%s is %T", name, value)))
	if input, ok := value.(pulumi.Input); ok {
		ctx.Export(name, input)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
