// This program makes a network, an EKS cluster and a workload on it.
package main

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/eks"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/iam"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	subnets, group, err := newNetwork(ctx)
	if err != nil {
		return err
	}
	cluster, nodes, err := newCluster(ctx, subnets, group)
	if err != nil {
		return err
	}
	kubeconfig := pulumi.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "eks",
"clusters": [{"name": "eks", "cluster": {"server": %q, "certificate-authority-data": %q}}],
"contexts": [{"name": "eks", "context": {"cluster": "eks"}}]}`, cluster.Endpoint, cluster.CertificateAuthority.Data().Elem())
	provider, err := kubernetes.NewProvider(ctx, "eks", &kubernetes.ProviderArgs{Kubeconfig: kubeconfig},
		pulumi.DependsOn([]pulumi.Resource{nodes}))
	if err != nil {
		return err
	}
	ctx.Export("kubeconfig", pulumi.ToSecret(kubeconfig))
	ctx.Export("network", cluster.VpcConfig)
	return newWorkload(ctx, pulumi.Provider(provider))
}

func newNetwork(ctx *pulumi.Context) (pulumi.StringArray, *ec2.SecurityGroup, error) {
	vpc, err := ec2.NewVpc(ctx, "main", &ec2.VpcArgs{
		CidrBlock: pulumi.String("10.0.0.0/16"), EnableDnsHostnames: pulumi.Bool(true),
		Tags: pulumi.StringMap{"Name": pulumi.String("main")},
	})
	if err != nil {
		return nil, nil, err
	}
	gateway, err := ec2.NewInternetGateway(ctx, "main", &ec2.InternetGatewayArgs{VpcId: vpc.ID()})
	if err != nil {
		return nil, nil, err
	}
	routes, err := ec2.NewRouteTable(ctx, "public", &ec2.RouteTableArgs{
		VpcId: vpc.ID(),
		Routes: ec2.RouteTableRouteArray{
			&ec2.RouteTableRouteArgs{CidrBlock: pulumi.String("0.0.0.0/0"), GatewayId: gateway.ID()},
		},
	})
	if err != nil {
		return nil, nil, err
	}
	var subnets pulumi.StringArray
	for i, zone := range []string{"eu-west-1a", "eu-west-1b"} {
		subnet, err := ec2.NewSubnet(ctx, zone, &ec2.SubnetArgs{
			VpcId: vpc.ID(), AvailabilityZone: pulumi.String(zone), MapPublicIpOnLaunch: pulumi.Bool(true),
			CidrBlock: pulumi.String(fmt.Sprintf("10.0.%d.0/24", i)),
		})
		if err != nil {
			return nil, nil, err
		}
		_, err = ec2.NewRouteTableAssociation(ctx, zone, &ec2.RouteTableAssociationArgs{SubnetId: subnet.ID(), RouteTableId: routes.ID()})
		if err != nil {
			return nil, nil, err
		}
		subnets = append(subnets, subnet.ID())
	}
	group, err := ec2.NewSecurityGroup(ctx, "cluster", &ec2.SecurityGroupArgs{
		VpcId: vpc.ID(),
		Ingress: ec2.SecurityGroupIngressArray{&ec2.SecurityGroupIngressArgs{
			Protocol: pulumi.String("tcp"), FromPort: pulumi.Int(443), ToPort: pulumi.Int(443),
			CidrBlocks: pulumi.StringArray{vpc.CidrBlock},
		}},
		Egress: ec2.SecurityGroupEgressArray{&ec2.SecurityGroupEgressArgs{
			Protocol: pulumi.String("-1"), FromPort: pulumi.Int(0), ToPort: pulumi.Int(0),
			CidrBlocks: pulumi.ToStringArray([]string{"0.0.0.0/0"}),
		}},
	})
	return subnets, group, err
}

func newRole(ctx *pulumi.Context, name, service string, policies ...string) (*iam.Role, error) {
	trust := iam.GetPolicyDocumentOutput(ctx, iam.GetPolicyDocumentOutputArgs{
		Statements: iam.GetPolicyDocumentStatementArray{iam.GetPolicyDocumentStatementArgs{
			Actions: pulumi.StringArray{pulumi.String("sts:AssumeRole")},
			Principals: iam.GetPolicyDocumentStatementPrincipalArray{iam.GetPolicyDocumentStatementPrincipalArgs{
				Type: pulumi.String("Service"), Identifiers: pulumi.StringArray{pulumi.String(service)},
			}},
		}},
	})
	role, err := iam.NewRole(ctx, name, &iam.RoleArgs{AssumeRolePolicy: trust.Json()})
	if err != nil {
		return nil, err
	}
	for _, policy := range policies {
		_, err := iam.NewRolePolicyAttachment(ctx, name+"-"+policy, &iam.RolePolicyAttachmentArgs{
			Role: role.Name, PolicyArn: pulumi.String("arn:aws:iam::aws:policy/" + policy),
		})
		if err != nil {
			return nil, err
		}
	}
	return role, nil
}

func newCluster(ctx *pulumi.Context, subnets pulumi.StringArray, group *ec2.SecurityGroup) (*eks.Cluster, *eks.NodeGroup, error) {
	clusterRole, err := newRole(ctx, "cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy")
	if err != nil {
		return nil, nil, err
	}
	nodeRole, err := newRole(ctx, "node", "ec2.amazonaws.com", "AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy")
	if err != nil {
		return nil, nil, err
	}
	cluster, err := eks.NewCluster(ctx, "main", &eks.ClusterArgs{
		RoleArn:   clusterRole.Arn,
		VpcConfig: &eks.ClusterVpcConfigArgs{SubnetIds: subnets, SecurityGroupIds: pulumi.StringArray{group.ID()}},
	})
	if err != nil {
		return nil, nil, err
	}
	nodes, err := eks.NewNodeGroup(ctx, "main", &eks.NodeGroupArgs{
		ClusterName: cluster.Name, NodeRoleArn: nodeRole.Arn, SubnetIds: subnets,
		ScalingConfig: &eks.NodeGroupScalingConfigArgs{DesiredSize: pulumi.Int(2), MinSize: pulumi.Int(1), MaxSize: pulumi.Int(3)},
	})
	return cluster, nodes, err
}

func newWorkload(ctx *pulumi.Context, cluster pulumi.ResourceOption) error {
	labels := pulumi.StringMap{"app": pulumi.String("web")}
	_, err := appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
		Spec: appsv1.DeploymentSpecArgs{
			Replicas: pulumi.Int(2),
			Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: &corev1.PodTemplateSpecArgs{
				Metadata: &metav1.ObjectMetaArgs{Labels: labels},
				Spec: &corev1.PodSpecArgs{Containers: corev1.ContainerArray{corev1.ContainerArgs{
					Name: pulumi.String("web"), Image: pulumi.String("nginx:1.27"),
					Ports: corev1.ContainerPortArray{corev1.ContainerPortArgs{ContainerPort: pulumi.Int(80)}},
				}}},
			},
		},
	}, cluster)
	if err != nil {
		return err
	}
	service, err := corev1.NewService(ctx, "web", &corev1.ServiceArgs{
		Spec: &corev1.ServiceSpecArgs{
			Type: pulumi.String("LoadBalancer"), Selector: labels,
			Ports: corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(80)}},
		},
	}, cluster)
	if err != nil {
		return err
	}
	ctx.Export("host", service.Status.LoadBalancer().Ingress().Index(pulumi.Int(0)).Hostname())
	return nil
}
