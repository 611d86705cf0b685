package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/dynamodb"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/efs"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/elasticache"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/kms"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/secretsmanager"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ssm"
	"github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type data struct {
	key      *kms.Key
	database *rds.Instance
	carts    *dynamodb.Table
}

func newData(ctx *pulumi.Context) data {
	key := must(kms.NewKey(ctx, "shop", &kms.KeyArgs{EnableKeyRotation: pulumi.Bool(true)}))
	password := must(random.NewRandomPassword(ctx, "database", &random.RandomPasswordArgs{Length: pulumi.Int(24)}))
	secret := must(secretsmanager.NewSecret(ctx, "database", &secretsmanager.SecretArgs{KmsKeyId: key.ID()}))
	must(secretsmanager.NewSecretVersion(ctx, "database", &secretsmanager.SecretVersionArgs{SecretId: secret.ID(), SecretString: password.Result}))
	database := must(rds.NewInstance(ctx, "shop", &rds.InstanceArgs{
		Engine: pulumi.String("postgres"), InstanceClass: rds.InstanceType_T3_Micro, AllocatedStorage: pulumi.Int(20),
		Username: pulumi.String("shop"), Password: password.Result, KmsKeyId: key.Arn,
	}))
	must(ssm.NewParameter(ctx, "database", &ssm.ParameterArgs{Type: ssm.ParameterTypeString, Value: database.Endpoint}))
	carts := must(dynamodb.NewTable(ctx, "carts", &dynamodb.TableArgs{
		BillingMode: pulumi.String("PAY_PER_REQUEST"), HashKey: pulumi.String("id"),
		Attributes: dynamodb.TableAttributeArray{dynamodb.TableAttributeArgs{Name: pulumi.String("id"), Type: pulumi.String("S")}},
	}))
	sessions := must(elasticache.NewCluster(ctx, "sessions", &elasticache.ClusterArgs{
		Engine: pulumi.String("redis"), NodeType: pulumi.String("cache.t4g.micro"), NumCacheNodes: pulumi.Int(1),
	}))
	must(efs.NewFileSystem(ctx, "uploads", &efs.FileSystemArgs{Encrypted: pulumi.Bool(true), KmsKeyId: key.Arn}))
	ctx.Export("sessions", sessions.CacheNodes)
	return data{key: key, database: database, carts: carts}
}
