package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/acm"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/cloudfront"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ecr"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/lb"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/route53"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/s3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const domain = pulumi.String("shop.example.com")

func newService(ctx *pulumi.Context, data data) *lb.LoadBalancer {
	vpc := ec2.LookupVpcOutput(ctx, ec2.LookupVpcOutputArgs{Default: pulumi.Bool(true)})
	subnets := ec2.GetSubnetsOutput(ctx, ec2.GetSubnetsOutputArgs{Filters: ec2.GetSubnetsFilterArray{
		ec2.GetSubnetsFilterArgs{Name: pulumi.String("vpc-id"), Values: pulumi.StringArray{vpc.Id()}},
	}}).Ids()
	balancer := must(lb.NewLoadBalancer(ctx, "shop", &lb.LoadBalancerArgs{Subnets: subnets}))
	targets := must(lb.NewTargetGroup(ctx, "shop", &lb.TargetGroupArgs{
		VpcId: vpc.Id(), Port: pulumi.Int(80), Protocol: pulumi.String("HTTP"), TargetType: pulumi.String("ip"),
	}))
	must(lb.NewListener(ctx, "shop", &lb.ListenerArgs{
		LoadBalancerArn: balancer.Arn, Port: pulumi.Int(80),
		DefaultActions: lb.ListenerDefaultActionArray{lb.ListenerDefaultActionArgs{Type: pulumi.String("forward"), TargetGroupArn: targets.Arn}},
	}))
	images := must(ecr.NewRepository(ctx, "shop", nil))
	task := must(ecs.NewTaskDefinition(ctx, "shop", &ecs.TaskDefinitionArgs{
		Family: pulumi.String("shop"), ExecutionRoleArn: newRole(ctx, "ecs-tasks").Arn,
		ContainerDefinitions: pulumi.JSONMarshal([]any{map[string]any{
			"name": "shop", "image": images.RepositoryUrl,
			"environment": []any{map[string]any{"name": "DATABASE", "value": data.database.Address}},
		}}),
	}))
	must(ecs.NewService(ctx, "shop", &ecs.ServiceArgs{
		Cluster: must(ecs.NewCluster(ctx, "shop", nil)).Arn, TaskDefinition: task.Arn, DesiredCount: pulumi.Int(2),
		NetworkConfiguration: &ecs.ServiceNetworkConfigurationArgs{Subnets: subnets},
		LoadBalancers: ecs.ServiceLoadBalancerArray{ecs.ServiceLoadBalancerArgs{
			TargetGroupArn: targets.Arn, ContainerName: pulumi.String("shop"), ContainerPort: pulumi.Int(80),
		}},
	}))
	return balancer
}

func newSite(ctx *pulumi.Context, balancer *lb.LoadBalancer) {
	logs := must(s3.NewBucket(ctx, "logs", nil))
	certificate := must(acm.NewCertificate(ctx, "shop", &acm.CertificateArgs{DomainName: domain, ValidationMethod: pulumi.String("DNS")}))
	methods := pulumi.ToStringArray([]string{"GET", "HEAD"})
	site := must(cloudfront.NewDistribution(ctx, "shop", &cloudfront.DistributionArgs{
		Enabled: pulumi.Bool(true), Aliases: pulumi.StringArray{domain},
		Origins: cloudfront.DistributionOriginArray{cloudfront.DistributionOriginArgs{OriginId: pulumi.String("shop"), DomainName: balancer.DnsName}},
		DefaultCacheBehavior: cloudfront.DistributionDefaultCacheBehaviorArgs{
			TargetOriginId: pulumi.String("shop"), ViewerProtocolPolicy: pulumi.String("redirect-to-https"),
			AllowedMethods: methods, CachedMethods: methods,
		},
		LoggingConfig: cloudfront.DistributionLoggingConfigArgs{Bucket: logs.BucketDomainName},
		Restrictions: cloudfront.DistributionRestrictionsArgs{
			GeoRestriction: cloudfront.DistributionRestrictionsGeoRestrictionArgs{RestrictionType: pulumi.String("none")},
		},
		ViewerCertificate: cloudfront.DistributionViewerCertificateArgs{AcmCertificateArn: certificate.Arn},
	}))
	zone := must(route53.NewZone(ctx, "shop", &route53.ZoneArgs{Name: domain}))
	must(route53.NewRecord(ctx, "shop", &route53.RecordArgs{
		ZoneId: zone.ZoneId, Name: domain, Type: route53.RecordTypeA,
		Aliases: route53.RecordAliasArray{route53.RecordAliasArgs{
			Name: site.DomainName, ZoneId: site.HostedZoneId, EvaluateTargetHealth: pulumi.Bool(false),
		}},
	}))
	ctx.Export("validation", certificate.DomainValidationOptions)
}
