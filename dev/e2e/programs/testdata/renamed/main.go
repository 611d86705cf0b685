// This program's objects are always the same. With a file named "after", each resource has another URN.
package main

import (
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	_, err := os.Stat("after")
	pick := func(before, after string) string {
		if err != nil {
			return before
		}
		return after
	}
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	// The test pastes the advice here. The keys are the resources' names without the stack's.
	aliases := map[string][]pulumi.Alias{}
	options := func(name string, parent pulumi.Resource) pulumi.ResourceOption {
		return pulumi.Composite(pulumi.Aliases(aliases[name]), pulumi.Parent(parent))
	}
	component := func(token, name string, parent pulumi.Resource) pulumi.Resource {
		r := new(struct{ pulumi.ResourceState })
		must(ctx.RegisterComponentResource(token, name, r, options(name, parent)))
		return r
	}
	configMap := func(object, name, suffix string, parent pulumi.Resource) {
		_, err := kubernetes.NewResource(ctx, "kubernetes:core/v1:ConfigMap", name+suffix,
			kubernetes.UntypedArgs{"metadata": map[string]any{"name": object}}, options(name, parent))
		must(err)
	}

	configMap("renamed", pick("old", "new"), "", nil)
	configMap("stacked", pick("was", "is"), "-"+ctx.Stack(), nil)

	name := pick("app", "shop")
	app := component("my:index:App", name, nil)
	configMap("child", name+"-child", "", app)
	configMap("grandchild", name+"-db-child", "", component("my:index:Database", name+"-db", app))
	configMap("retyped", "retyped", "", component(pick("my:index:Old", "my:index:New"), "typed", nil))

	parents := map[string]pulumi.Resource{"a": component("my:index:A", "a", nil), "b": component("my:index:B", "b", nil)}
	configMap("into", "into", "", parents[pick("", "a")])
	configMap("out", "out", "", parents[pick("a", "")])
	configMap("across", "across", "", parents[pick("a", "b")])

	group, release := pick("files", "manifests"), pick("helm", "release")
	yaml := pulumi.String("{apiVersion: v1, kind: ConfigMap, metadata: {name: grouped}}")
	_, groupErr := yamlv2.NewConfigGroup(ctx, group, &yamlv2.ConfigGroupArgs{Yaml: yaml}, options(group, nil))
	must(groupErr)
	args := &helmv3.ReleaseArgs{Name: pulumi.String("release"), Chart: pulumi.String("./testdata/chart"), SkipAwait: pulumi.Bool(true)}
	_, releaseErr := helmv3.NewRelease(ctx, release, args, options(release, nil))
	return releaseErr
}
