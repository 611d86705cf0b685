// Formatting, JSON and a logger show every field of a value.
//
// want: compute.Disk{Encryption:(*compute.Encryption)(nil)
// want: \"Label\":\"sample-label\"
// want: has an encryption: true
package main

import (
	"encoding/json"
	fmt "fmt"
	"log/slog"
	strings "strings"

	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/unnamed"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["printing"] = func(ctx *pulumi.Context) {
		server := must(compute.NewServer(ctx, "server", &compute.ServerArgs{Extra: unnamed.Resource(ctx, "cloud:compute:Image")}))
		show(ctx, "formatted", pulumi.String(fmt.Sprintf("%#v %+v", compute.Disk{}, compute.ServerArgs{})))
		show(ctx, "json", server.Disk.ApplyT(func(disk any) string { return string(must(json.Marshal(disk))) }))
		show(ctx, "Pulumi's json", pulumi.JSONMarshal(server.Ports))
		show(ctx, "log", server.Extra.ApplyT(func(v any) string {
			var log strings.Builder
			slog.New(slog.NewTextHandler(&log, nil)).Info("made", "image", v)
			return fmt.Sprint("has an encryption: ", strings.Contains(log.String(), "Encryption:"))
		}))
	}
}
