// This program stays on the official SDK.
package main

import (
	"errors"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if config.GetBool(ctx, "fail") {
			return errors.New("told to fail")
		}
		login, err := corev1.NewSecret(ctx, "login", &corev1.SecretArgs{
			Metadata:   metav1.ObjectMetaArgs{Name: pulumi.String("login")},
			StringData: pulumi.StringMap{"password": config.RequireSecret(ctx, "password")},
		})
		if err != nil {
			return err
		}
		settings, err := corev1.NewConfigMap(ctx, "settings", &corev1.ConfigMapArgs{
			Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("settings")},
			Data:     pulumi.StringMap{"greeting": pulumi.String("hello"), "login": login.Metadata.Uid().Elem()},
		})
		if err != nil {
			return err
		}
		ctx.Export("metadata", settings.Metadata)
		return nil
	})
}
