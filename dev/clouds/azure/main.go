// This program makes an AKS cluster, and deploys a YAML manifest to it.
package main

import (
	"github.com/pulumi/pulumi-azure-native-sdk/containerservice/v3"
	"github.com/pulumi/pulumi-azure-native-sdk/resources/v3"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	group, err := resources.NewResourceGroup(ctx, "main", &resources.ResourceGroupArgs{Location: pulumi.String("westeurope")})
	if err != nil {
		return err
	}
	cluster, err := containerservice.NewManagedCluster(ctx, "main", &containerservice.ManagedClusterArgs{
		ResourceGroupName: group.Name, DnsPrefix: pulumi.String("shop"), EnableRBAC: pulumi.Bool(true),
		Identity: &containerservice.ManagedClusterIdentityArgs{Type: containerservice.ResourceIdentityTypeSystemAssigned},
		AgentPoolProfiles: containerservice.ManagedClusterAgentPoolProfileArray{
			&containerservice.ManagedClusterAgentPoolProfileArgs{
				Name: pulumi.String("system"), Count: pulumi.Int(2), VmSize: pulumi.String("Standard_D2s_v5"),
				Mode: containerservice.AgentPoolModeSystem, OsType: containerservice.OSTypeLinux,
			},
		},
		NetworkProfile: &containerservice.ContainerServiceNetworkProfileArgs{NetworkPlugin: containerservice.NetworkPluginAzure},
	})
	if err != nil {
		return err
	}
	credentials := containerservice.ListManagedClusterUserCredentialsOutput(ctx, containerservice.ListManagedClusterUserCredentialsOutputArgs{
		ResourceGroupName: group.Name, ResourceName: cluster.Name,
	})
	kubeconfig := credentials.Kubeconfigs().Index(pulumi.Int(0)).Value()
	provider, err := kubernetes.NewProvider(ctx, "aks", &kubernetes.ProviderArgs{Kubeconfig: kubeconfig})
	if err != nil {
		return err
	}
	app, err := yaml.NewConfigFile(ctx, "app", &yaml.ConfigFileArgs{File: "app.yaml"}, pulumi.Provider(provider))
	if err != nil {
		return err
	}
	// The Service is missing from a preview in which the cluster is still unknown.
	if service, ok := app.GetResource("v1/Service", "web", "").(*corev1.Service); ok {
		ctx.Export("address", service.Spec.ClusterIP())
	}
	ctx.Export("kubeconfig", pulumi.ToSecret(kubeconfig))
	ctx.Export("pools", cluster.AgentPoolProfiles)
	return nil
}
