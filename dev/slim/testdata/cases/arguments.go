// Constructors apply defaults and secrets through Outputs that the program never names, and enums stand in string fields.
//
// want: "factor":1.5
// want: "minutes":30
// want: "class":"large"
// want: "value":{"spares":[{"text":"spare"}],"token":{"text":"hunter2"}}
// want: "pluginDownloadURL":"github://api.github.com/example/cloud"
// want: "version":"1.2.3"
package main

import (
	"example.com/infra/sdks/cloud"
	"example.com/infra/sdks/cloud/compute"
	"example.com/infra/sdks/cloud/config"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func init() {
	cases["arguments"] = func(ctx *pulumi.Context) {
		provider := must(cloud.NewProvider(ctx, "provider", &cloud.ProviderArgs{
			Region: pulumi.String(config.GetRegion(ctx)), Retry: cloud.RetryArgs{Backoff: cloud.BackoffArgs{}},
		}))
		first := must(compute.NewServer(ctx, "first", &compute.ServerArgs{
			Class: compute.SizeLarge, Backup: compute.ScheduleArgs{Window: &compute.WindowArgs{}},
			Admin: cloud.LoginArgs{
				Token: cloud.TokenArgs{Text: pulumi.String("hunter2")}, Spares: cloud.TokenArray{cloud.TokenArgs{Text: pulumi.String("spare")}},
			},
			Grid:   compute.PortArrayArray{compute.PortArray{compute.PortArgs{Rules: compute.RuleMap{"a": compute.RuleArgs{}}}}},
			Script: pulumi.NewStringAsset("true"),
		}, pulumi.Provider(provider)))
		must(compute.NewServer(ctx, "second", &compute.ServerArgs{Class: first.Size.Elem().ToStringPtrOutput(), Disk: first.Disk, Ports: first.Ports}))
		must(compute.NewImage(ctx, "image", &compute.ImageArgs{Source: first}))
	}
}
