// The guestbook is an ordinary Pulumi program: a web front end and the Redis server behind it.
//
// Its configuration keys are replicas, skipAwait and password. Set the last with
// "pulumi config set --secret password".
package main

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

// Objects refer to each other by these constants, and wait for each other with DependsOn. Pulumi replaces a named object
// by deleting it first, and with it whatever uses its outputs, so a name taken from an output would take the Deployments down.
const (
	secretName   = "guestbook-secret"
	settingsName = "guestbook-config"
	redisName    = "redis"
)

func main() { pulumi.Run(guestbook) }

func guestbook(ctx *pulumi.Context) error {
	cfg := config.New(ctx, "")
	replicas, err := cfg.TryInt("replicas")
	if err != nil {
		return fmt.Errorf("replicas: %w", err)
	}
	password, err := cfg.TrySecret("password")
	if err != nil {
		password = pulumi.ToSecret("change-me").(pulumi.StringOutput)
		if err := ctx.Log.Warn("password is not set, so Redis gets a placeholder", nil); err != nil {
			return err
		}
	}
	app := app{ctx: ctx, skipAwait: cfg.GetBool("skipAwait")}

	secret, err := corev1.NewSecret(ctx, secretName, &corev1.SecretArgs{
		Metadata:   app.metadata(secretName),
		StringData: pulumi.StringMap{"REDIS_PASSWORD": password},
	})
	if err != nil {
		return err
	}
	fromSecret := corev1.EnvFromSourceArgs{SecretRef: corev1.SecretEnvSourceArgs{Name: pulumi.String(secretName)}}

	redis, err := app.serve(redisName, 1, 6379, corev1.ContainerArgs{
		Image:   pulumi.String("redis:7.4"),
		Args:    pulumi.ToStringArray([]string{"--requirepass", "$(REDIS_PASSWORD)"}),
		EnvFrom: corev1.EnvFromSourceArray{fromSecret},
	}, secret)
	if err != nil {
		return err
	}

	settings, err := corev1.NewConfigMap(ctx, settingsName, &corev1.ConfigMapArgs{
		Metadata: app.metadata(settingsName),
		Data: pulumi.StringMap{
			"TITLE":      pulumi.String("Guestbook"),
			"REDIS_HOST": pulumi.String(redisName),
		},
	})
	if err != nil {
		return err
	}
	fromSettings := corev1.EnvFromSourceArgs{ConfigMapRef: corev1.ConfigMapEnvSourceArgs{Name: pulumi.String(settingsName)}}

	frontend, err := app.serve("frontend", replicas, 80, corev1.ContainerArgs{
		Image:   pulumi.String("nginx:1.27"), // stands in for your own front end
		EnvFrom: corev1.EnvFromSourceArray{fromSettings, fromSecret},
	}, settings, secret, redis)
	if err != nil {
		return err
	}

	ctx.Export("frontendName", frontend.Metadata.Name())
	ctx.Export("frontendIP", frontend.Spec.ClusterIP())
	return nil
}

// app holds what the guestbook's objects have in common.
type app struct {
	ctx       *pulumi.Context
	skipAwait bool
}

func (a app) metadata(name string) metav1.ObjectMetaArgs {
	metadata := metav1.ObjectMetaArgs{Name: pulumi.String(name), Labels: labels(name)}
	if a.skipAwait {
		metadata.Annotations = pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true")}
	}
	return metadata
}

func labels(name string) pulumi.StringMap {
	return pulumi.StringMap{"app": pulumi.String("guestbook"), "component": pulumi.String(name)}
}

// serve runs a container in a Deployment, and returns the Service in front of it.
func (a app) serve(name string, replicas, port int, container corev1.ContainerArgs, needs ...pulumi.Resource) (*corev1.Service, error) {
	container.Name = pulumi.String(name)
	container.Ports = corev1.ContainerPortArray{corev1.ContainerPortArgs{ContainerPort: pulumi.Int(port)}}
	deployment, err := appsv1.NewDeployment(a.ctx, name, &appsv1.DeploymentArgs{
		Metadata: a.metadata(name),
		Spec: appsv1.DeploymentSpecArgs{
			Replicas: pulumi.Int(replicas),
			Selector: metav1.LabelSelectorArgs{MatchLabels: labels(name)},
			Template: corev1.PodTemplateSpecArgs{
				Metadata: metav1.ObjectMetaArgs{Labels: labels(name)},
				Spec:     corev1.PodSpecArgs{Containers: corev1.ContainerArray{container}},
			},
		},
	}, pulumi.DependsOn(needs))
	if err != nil {
		return nil, err
	}
	return corev1.NewService(a.ctx, name, &corev1.ServiceArgs{
		Metadata: a.metadata(name),
		Spec: corev1.ServiceSpecArgs{
			Selector: deployment.Spec.Selector().MatchLabels(),
			Ports:    corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(port)}},
		},
	})
}
