// This program is written for the official SDK, and uses a bit of everything.
package main

import (
	"errors"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	helmv3 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	helmv4 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v4"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize"
	kustomizev2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize/v2"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	yamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

const crd = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.parity.example.com}
spec:
  group: parity.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	namespace := pulumi.String(config.Require(ctx, "kubernetes:namespace"))
	revision, password := pulumi.String(config.Require(ctx, "revision")), config.RequireSecret(ctx, "password")
	provider, err := kubernetes.NewProvider(ctx, "explicit", &kubernetes.ProviderArgs{
		Namespace:          namespace,
		KubeClientSettings: kubernetes.KubeClientSettingsArgs{Burst: pulumi.Int(200)},
	})
	if err != nil {
		return err
	}
	explicit := pulumi.Provider(provider)
	definition, err := yaml.NewConfigGroup(ctx, "crd", &yaml.ConfigGroupArgs{YAML: []string{crd}})
	if err != nil {
		return err
	}
	secret, err := corev1.NewSecret(ctx, "autonamed", &corev1.SecretArgs{StringData: pulumi.StringMap{"password": password}}, explicit)
	if err != nil {
		return err
	}

	var errs []error
	made := func(_ pulumi.Resource, err error) { errs = append(errs, err) }
	labels := pulumi.StringMap{"app": pulumi.String("web")}
	made(appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
		Metadata: metav1.ObjectMetaArgs{
			Name:        pulumi.String("web"),
			Annotations: pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true"), "revision": revision},
		},
		Spec: appsv1.DeploymentSpecArgs{
			Replicas: pulumi.Int(0),
			Selector: metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: corev1.PodTemplateSpecArgs{
				Metadata: metav1.ObjectMetaArgs{Labels: labels},
				Spec: corev1.PodSpecArgs{
					Containers: corev1.ContainerArray{corev1.ContainerArgs{
						Name: pulumi.String("web"), Image: pulumi.String("nginx"),
						EnvFrom: corev1.EnvFromSourceArray{corev1.EnvFromSourceArgs{SecretRef: corev1.SecretEnvSourceArgs{Name: secret.Metadata.Name()}}},
					}},
					Volumes: corev1.VolumeArray{corev1.VolumeArgs{Name: pulumi.String("tmp"), EmptyDir: corev1.EmptyDirVolumeSourceArgs{}}},
				},
			},
		},
	}))
	made(corev1.GetConfigMap(ctx, "read", pulumi.ID(namespace+"/existing"), nil))
	made(corev1.GetSecret(ctx, "read", pulumi.ID(namespace+"/existing"), nil))
	made(corev1.NewServiceAccountPatch(ctx, "patch", &corev1.ServiceAccountPatchArgs{
		Metadata: metav1.ObjectMetaPatchArgs{Name: pulumi.String("existing"), Labels: pulumi.StringMap{"revision": revision}},
	}))
	made(apiextensions.NewCustomResource(ctx, "gadget", &apiextensions.CustomResourceArgs{
		ApiVersion:  pulumi.String("parity.example.com/v1"),
		Kind:        pulumi.String("Gadget"),
		OtherFields: kubernetes.UntypedArgs{"spec": pulumi.Map{"revision": revision}},
	}, pulumi.DependsOn([]pulumi.Resource{definition})))

	chart, directory, values := pulumi.String("testdata/chart"), pulumi.String("testdata/kustomization"), pulumi.Map{"audience": revision}
	made(yaml.NewConfigFile(ctx, "file", &yaml.ConfigFileArgs{File: "testdata/plain.yaml", ResourcePrefix: "p", SkipAwait: true}, explicit))
	made(yamlv2.NewConfigGroup(ctx, "group-v2", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String("{apiVersion: v1, kind: ConfigMap, metadata: {name: group-v2}}")}))
	made(yamlv2.NewConfigFile(ctx, "file-v2", &yamlv2.ConfigFileArgs{File: pulumi.String("testdata/kustomization/account.yaml")}, explicit))
	made(helmv3.NewChart(ctx, "chart-v3", helmv3.ChartArgs{Path: chart, Namespace: namespace, Values: values}))
	made(helmv3.NewChart(ctx, "secret-chart", helmv3.ChartArgs{Path: chart, Namespace: namespace, Values: pulumi.Map{"greeting": pulumi.ToSecret("hush")}}, explicit))
	made(helmv4.NewChart(ctx, "chart-v4", &helmv4.ChartArgs{Chart: chart, Namespace: namespace, Values: values}))
	made(helmv3.NewRelease(ctx, "release", &helmv3.ReleaseArgs{Chart: chart, Namespace: namespace, Values: values}))
	made(kustomizev2.NewDirectory(ctx, "directory-v2", &kustomizev2.DirectoryArgs{Directory: directory}))
	made(kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{
		Directory: directory,
		Transformations: []yaml.Transformation{func(state map[string]any, _ ...pulumi.ResourceOption) {
			state["metadata"].(map[string]any)["name"] = "transformed"
		}},
	}))
	return errors.Join(errs...)
}
