// A template calls methods and reads fields by their names.
//
// want: cloud.TokenPtrOutput compute.KeyPtrOutput
package main

import (
	strings "strings"
	"text/template"

	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["templates"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		page := template.Must(template.New("").Parse(
			`{{printf "%T" .server.Disk.Encryption.Key.Owner.Token}} {{with .image}}{{printf "%T" .Encryption.Key}}{{end}}`))
		show(ctx, "page", server.Extra.ApplyT(func(image any) (string, error) {
			var text strings.Builder
			err := page.Execute(&text, map[string]any{"server": server, "image": image})
			return text.String(), err
		}))
	}
}
