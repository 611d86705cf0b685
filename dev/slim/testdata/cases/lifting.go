// ToOutput and ToSecret pick an Output by a value's own type, and call methods by name on the inputs inside it.
//
// want: field is compute.EncryptionPtrOutput
// want: args is compute.PortOutput
// want: lifted is compute.ImageOutput
package main

import (
	fmt "fmt"

	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["lifting"] = func(ctx *pulumi.Context) {
		show(ctx, "field", pulumi.ToOutput(compute.Disk{}.Encryption))
		show(ctx, "args", pulumi.ToSecret(compute.PortArgs{Rules: compute.RuleMap{"a": &compute.RuleArgs{Except: compute.RuleArray{}}}}))
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		show(ctx, "any", server.Extra.ApplyT(func(v any) string { return fmt.Sprintf("lifted is %T", pulumi.ToOutput(v)) }))
	}
}
