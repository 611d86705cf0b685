// This program makes resources for each tenant in a YAML file. Like many real programs,
// it links packages that use reflection: templates, a logger, JSON and YAML.
package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"text/template"

	"github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/container"
	"github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/serviceaccount"
	"github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/storage"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"gopkg.in/yaml.v3"
)

//go:embed tenants.yaml
var tenantsFile []byte

type tenant struct {
	Name    string   `yaml:"name"    json:"name"`
	Size    string   `yaml:"size"    json:"size"`
	Readers []string `yaml:"readers" json:"readers"`
}

var kubeconfig = template.Must(template.New("kubeconfig").Parse(`apiVersion: v1
kind: Config
clusters:
  - name: gke
    cluster:
      server: https://{{.Endpoint}}
      certificate-authority-data: {{.Auth.ClusterCaCertificate}}
`))

var logger = slog.New(slog.NewJSONHandler(os.Stderr, nil))

func main() { pulumi.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	var tenants []tenant
	if err := yaml.Unmarshal(tenantsFile, &tenants); err != nil {
		return fmt.Errorf("tenants.yaml: %w", err)
	}
	cluster, err := container.NewCluster(ctx, "main", &container.ClusterArgs{
		Location: pulumi.String("europe-west1"), InitialNodeCount: pulumi.Int(1), RemoveDefaultNodePool: pulumi.Bool(true),
	})
	if err != nil {
		return err
	}
	ctx.Export("kubeconfig", pulumi.All(cluster.Endpoint, cluster.MasterAuth).ApplyT(func(values []any) (string, error) {
		var text strings.Builder
		err := kubeconfig.Execute(&text, map[string]any{"Endpoint": values[0], "Auth": values[1].(container.ClusterMasterAuth)})
		return text.String(), err
	}))
	for _, tenant := range tenants {
		logger.Info("adding a tenant", "tenant", tenant)
		if err := newTenant(ctx, cluster, tenant); err != nil {
			return fmt.Errorf("tenant %s: %w", tenant.Name, err)
		}
	}
	return nil
}

func newTenant(ctx *pulumi.Context, cluster *container.Cluster, tenant tenant) error {
	account, err := serviceaccount.NewAccount(ctx, tenant.Name, &serviceaccount.AccountArgs{AccountId: pulumi.String("tenant-" + tenant.Name)})
	if err != nil {
		return err
	}
	pool, err := container.NewNodePool(ctx, tenant.Name, &container.NodePoolArgs{
		Cluster: cluster.ID(), NodeCount: pulumi.Int(1),
		NodeConfig: &container.NodePoolNodeConfigArgs{MachineType: pulumi.String(tenant.Size), ServiceAccount: account.Email},
	})
	if err != nil {
		return err
	}
	bucket, err := storage.NewBucket(ctx, tenant.Name, &storage.BucketArgs{
		Location: pulumi.String("EU"), Versioning: &storage.BucketVersioningArgs{Enabled: pulumi.Bool(true)},
	})
	if err != nil {
		return err
	}
	for _, reader := range tenant.Readers {
		_, err := storage.NewBucketIAMMember(ctx, tenant.Name+"-"+reader, &storage.BucketIAMMemberArgs{
			Bucket: bucket.Name, Role: pulumi.String("roles/storage.objectViewer"), Member: pulumi.String("user:" + reader),
		})
		if err != nil {
			return err
		}
	}
	settings := pool.NodeConfig.ApplyT(func(nodes container.NodePoolNodeConfig) (string, error) {
		text, err := json.Marshal(map[string]any{"tenant": tenant, "nodes": nodes})
		return string(text), err
	}).(pulumi.StringOutput)
	_, err = corev1.NewConfigMap(ctx, tenant.Name, &corev1.ConfigMapArgs{
		Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String(tenant.Name)},
		Data:     pulumi.StringMap{"settings.json": settings, "bucket": bucket.Url},
	})
	return err
}
