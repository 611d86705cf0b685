// This program makes a cluster with the eks and awsx components.
package main

import (
	"github.com/pulumi/pulumi-awsx/sdk/v2/go/awsx/ec2"
	"github.com/pulumi/pulumi-awsx/sdk/v2/go/awsx/ecr"
	"github.com/pulumi/pulumi-eks/sdk/v3/go/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	vpc, err := ec2.NewVpc(ctx, "main", &ec2.VpcArgs{
		CidrBlock: pulumi.StringRef("10.0.0.0/16"), EnableDnsHostnames: pulumi.Bool(true),
		NatGateways: &ec2.NatGatewayConfigurationArgs{Strategy: ec2.NatGatewayStrategySingle},
	})
	if err != nil {
		return err
	}
	mode := eks.AuthenticationModeApi
	cluster, err := eks.NewCluster(ctx, "main", &eks.ClusterArgs{
		VpcId: vpc.VpcId, PublicSubnetIds: vpc.PublicSubnetIds, PrivateSubnetIds: vpc.PrivateSubnetIds,
		AuthenticationMode: &mode, NodeAssociatePublicIpAddress: pulumi.BoolRef(false),
		InstanceType: pulumi.String("t3.medium"), DesiredCapacity: pulumi.Int(3), MinSize: pulumi.Int(3), MaxSize: pulumi.Int(6),
	})
	if err != nil {
		return err
	}
	repository, err := ecr.NewRepository(ctx, "images", &ecr.RepositoryArgs{ForceDelete: pulumi.Bool(true)})
	if err != nil {
		return err
	}
	ctx.Export("kubeconfig", cluster.Kubeconfig)
	ctx.Export("endpoint", cluster.EksCluster.Endpoint())
	ctx.Export("repository", repository.Url)
	ctx.Export("vpc", vpc.VpcId)
	return nil
}
