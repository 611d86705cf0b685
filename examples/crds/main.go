// This program installs a CRD, and creates an object of its kind from generated types.
package main

//go:generate go run github.com/lazyk8s/lazyk8s/cmd/lazyk8s gen --out types crontab.yaml

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	stablev1 "github.com/lazyk8s/lazyk8s/examples/crds/types/stable.example.com/v1"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	crd, err := yaml.NewConfigFile(ctx, "crd", &yaml.ConfigFileArgs{File: "crontab.yaml"})
	if err != nil {
		return err
	}
	backup, err := stablev1.NewCronTab(ctx, "backup", &stablev1.CronTabArgs{
		Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("backup")},
		Spec:     stablev1.CronTabSpecArgs{Schedule: pulumi.String("0 3 * * *"), Image: pulumi.String("restic/restic")},
	}, pulumi.DependsOn([]pulumi.Resource{crd}))
	if err != nil {
		return err
	}
	ctx.Export("lastRun", backup.Status.LastRun())
	return nil
}
