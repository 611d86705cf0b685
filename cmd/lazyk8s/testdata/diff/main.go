// This program makes the ConfigMaps that maps.json lists, so that a test can change it without compiling it again.
package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// release is replaced by the test, to show that each side is built from its own source.
const release = "first"

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	var maps []struct {
		Resource, Name, Alias string
		Retain                bool
		// URL may have $KEY in place of a configuration value.
		URL string
		// Output, if set, names an output of another stack, which takes the place of %v in the URL.
		Output string
		// Plugin is the type of a remote component, which is registered as well.
		Plugin string
		// FailsIn names a stack in which the program fails.
		FailsIn string
	}
	text, err := os.ReadFile(filepath.Join(os.Getenv("MAPS_DIR"), "maps.json"))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &maps); err != nil {
		return err
	}
	for _, m := range maps {
		if m.FailsIn == ctx.Stack() {
			return errors.New("this stack fails")
		}
		opts := []pulumi.ResourceOption{pulumi.RetainOnDelete(m.Retain)}
		if m.Alias != "" {
			opts = append(opts, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(m.Alias)}}))
		}
		if m.Plugin != "" {
			if err := ctx.RegisterRemoteComponentResource(m.Plugin, m.Resource, nil, new(struct{ pulumi.ResourceState })); err != nil {
				return err
			}
		}
		var url pulumi.Input = pulumi.String(os.Expand(m.URL, func(key string) string { return config.Require(ctx, key) }))
		if m.Output != "" {
			db, err := pulumi.NewStackReference(ctx, "acme/db/prod", nil)
			if err != nil {
				return err
			}
			url = pulumi.Sprintf(m.URL, db.GetOutput(pulumi.String(m.Output)))
		}
		if _, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", m.Resource, pulumi.Map{
			"metadata": pulumi.Map{"name": pulumi.String(m.Name)},
			"data":     pulumi.Map{"release": pulumi.String(release), "password": config.RequireSecret(ctx, "password"), "url": url},
		}, opts...); err != nil {
			return err
		}
	}

	// The group names a resource after the file's path, which differs between the two sides.
	manifest, err := filepath.Abs("namespace.yaml")
	if err != nil {
		return err
	}
	_, err = yaml.NewConfigGroup(ctx, "manifests", &yaml.ConfigGroupArgs{Files: []string{manifest}})
	return err
}
