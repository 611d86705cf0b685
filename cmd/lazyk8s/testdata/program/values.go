package main

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/lazyk8s/lazyk8s/kubernetes"
)

func configMap(ctx *pulumi.Context, name string, data pulumi.Map, opts ...pulumi.ResourceOption) error {
	_, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", name, pulumi.Map{"data": data}, opts...)
	return err
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func derived(ctx *pulumi.Context, service *kubernetes.GenericResource) error {
	return configMap(ctx, "derived", pulumi.Map{"hash": service.Metadata.Uid().Elem().ApplyT(hash)})
}

// supplied needs another stack's output and an encrypted value, and uses a second provider.
func supplied(ctx *pulumi.Context) error {
	network, err := pulumi.NewStackReference(ctx, "acme/network/prod", nil)
	east, providerErr := kubernetes.NewProvider(ctx, "east", nil)
	if err := errors.Join(err, providerErr); err != nil {
		return err
	}
	vpc := network.GetStringOutput(pulumi.String("vpc"))
	ctx.Export("made", vpc.ApplyT(func(vpc string) (bool, error) { return true, configMap(ctx, vpc, nil, pulumi.Provider(east)) }))
	return configMap(ctx, "supplied", pulumi.Map{"vpc": vpc, "checksum": pulumi.String(hash(config.Require(ctx, "password")))}, pulumi.Provider(east))
}

// unmarked reads a secret as plain text, and puts it into a Secret and into other objects.
func unmarked(ctx *pulumi.Context) error {
	login := pulumi.String(config.Require(ctx, "login"))
	_, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:Secret", "login", pulumi.Map{"stringData": pulumi.Map{"password": login}})
	return errors.Join(err, configMap(ctx, "redis", pulumi.Map{"url": "db://web:" + login + "@db", "login": login, "server": pulumi.String("redis")}))
}
