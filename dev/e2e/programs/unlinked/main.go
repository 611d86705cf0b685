// This program links no API group.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/lazyk8s/lazyk8s/apiextensions"
	"github.com/lazyk8s/lazyk8s/dev/e2e/programs/scenario"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func main() {
	scenario.Run(map[string]pulumi.RunFunc{
		"components": func(ctx *pulumi.Context) error {
			_, err := scenario.Components(ctx)
			return err
		},
		"file": func(ctx *pulumi.Context) error {
			_, err := yaml.NewConfigFile(ctx, "file", &yaml.ConfigFileArgs{File: config.Require(ctx, "file"), SkipAwait: true})
			return err
		},
		"patch-widget": patchWidget,
		"crontab":      cronTab,
		"inline":       inline,
		"before-move":  beforeMove,
		"after-move":   afterMove,
		"null-values":  nullValues,
		"ambient":      ambientKubeconfig,
		"from-files":   fromFiles,
		"renamed":      renamed,
	})
}

func patchWidget(ctx *pulumi.Context) error {
	_, err := apiextensions.NewCustomResourcePatch(ctx, "patch", &apiextensions.CustomResourcePatchArgs{
		ApiVersion:  pulumi.String("bundle.example.com/v1"),
		Kind:        pulumi.String("Widget"),
		Metadata:    metav1.ObjectMetaArgs{Name: pulumi.String("small"), Namespace: pulumi.String("bundle-inner")},
		OtherFields: kubernetes.UntypedArgs{"spec": map[string]any{"colour": "red"}},
	})
	return err
}

// cronTab is examples/crds without the generated types.
func cronTab(ctx *pulumi.Context) error {
	crd, err := yaml.NewConfigFile(ctx, "crd", &yaml.ConfigFileArgs{File: config.Require(ctx, "file")})
	if err != nil {
		return err
	}
	_, err = apiextensions.NewCustomResource(ctx, "backup", &apiextensions.CustomResourceArgs{
		ApiVersion:  pulumi.String("stable.example.com/v1"),
		Kind:        pulumi.String("CronTab"),
		Metadata:    metav1.ObjectMetaArgs{Name: pulumi.String("backup")},
		OtherFields: kubernetes.UntypedArgs{"spec": map[string]any{"schedule": "0 3 * * *", "image": "restic/restic"}},
	}, pulumi.DependsOn([]pulumi.Resource{crd}))
	return err
}
