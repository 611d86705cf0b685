package parity

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	theirroot "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	theirextensions "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	theirhelm "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	theirkustomize "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize"
	theirmeta "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	theiryaml "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	theiryamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/apimachinery/pkg/util/yaml"

	ourextensions "github.com/lazyk8s/lazyk8s/apiextensions"
	ourhelm "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	ourroot "github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	ourkustomize "github.com/lazyk8s/lazyk8s/kustomize"
	ourmeta "github.com/lazyk8s/lazyk8s/meta/v1"
	ouryaml "github.com/lazyk8s/lazyk8s/yaml"
	ouryamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

type m = map[string]any

const bundle = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop, annotations: {a: b}}
stringData: {password: hunter2}
---
apiVersion: apps/v1
kind: DeploymentList
metadata: {}
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: &meta {name: web, namespace: ""}
  spec: {replicas: 0, paused: no, template: {metadata: {<<: *meta}, spec: {volumes: [{emptyDir: {}, secret: {defaultMode: 0644}}]}}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: small, namespace: default}, spec: {list: [], size: 1.5}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: blank, namespace: null, annotations: null}, data: {gone: null}, binaryData: null}
---
{apiVersion: v1, kind: Unheard, metadata: {name: of}}
`

// decoded returns a manifest as the plugin would, with kubectl's decoder.
func decoded(t *testing.T, text string) (objects []any) {
	for document := range strings.SplitSeq(text, "\n---\n") {
		var object m
		if err := yaml.NewYAMLOrJSONDecoder(strings.NewReader(document), 1).Decode(&object); err != nil {
			t.Fatal(err)
		}
		objects = append(objects, object)
	}
	return objects
}

// withoutSaferAdditions removes what docs/migrating.md says that we add to a manifest's children.
func withoutSaferAdditions(r *pulumirpc.RegisterResourceRequest) {
	if r.GetCustom() {
		r.Aliases, r.Dependencies, r.AdditionalSecretOutputs = nil, nil, nil
	}
}

type component func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error)

// keysOf returns the lookup keys of a component's children, with their types.
func keysOf(component any) (keys []string) {
	field := reflect.ValueOf(component).Elem().FieldByName("Resources")
	if !field.IsValid() {
		return nil
	}
	resources := field.Interface()
	if output, ok := resources.(pulumi.Output); ok {
		result, _ := mocks.Await(output)
		resources = result.Value
	}
	for key, resource := range resources.(map[string]pulumi.Resource) {
		key = strings.Replace(key, "%!s(<nil>)/", "", 1) // Our key leaves out a blank namespace.
		keys = append(keys, key+" "+strings.Replace(reflect.TypeOf(resource).Elem().Name(), "Generic", "Custom", 1))
	}
	return slices.Sorted(slices.Values(keys))
}

func expectSameComponent(t *testing.T, text string, theirs, ours component) {
	t.Helper()
	for _, withOptions := range []bool{false, true} {
		run := func(c component) map[string]string {
			var made any
			recorder := &mocks.Recorder{Reply: m{"result": decoded(t, text)}}
			if err := recorder.Run(func(ctx *pulumi.Context) (err error) {
				var opts []pulumi.ResourceOption
				if withOptions {
					provider, parent := new(pulumi.ProviderResourceState), new(pulumi.ResourceState)
					err = errors.Join(ctx.RegisterResource("pulumi:providers:kubernetes", "cluster", nil, provider), ctx.RegisterComponentResource("a:b:C", "parent", parent))
					opts = append(opts, pulumi.Provider(provider), pulumi.Parent(parent), pulumi.Version("4.1.0"), pulumi.PluginDownloadURL("file:///plugins"), pulumi.Protect(true))
				}
				if err == nil {
					made, err = c(ctx, opts...)
				}
				return err
			}); err != nil {
				t.Fatal(err)
			}
			// We decode in the program.
			recorder.Calls = slices.DeleteFunc(recorder.Calls, func(call pulumi.MockCallArgs) bool { return call.Token == "kubernetes:yaml:decode" })
			all := requests(t, recorder, withoutSaferAdditions)
			all["keys"] = strings.Join(keysOf(made), "\n")
			return all
		}
		expectSame(t, run(theirs), run(ours))
	}
}

var transformations = []ouryaml.Transformation{func(state m, _ ...pulumi.ResourceOption) {
	if state["kind"] == "Widget" {
		state["metadata"].(m)["name"] = "renamed"
	}
	if state["kind"] == "Unheard" {
		state["kind"] = "List"
	}
}}

func TestWireOfManifests(t *testing.T) {
	local := filepath.Join(t.TempDir(), "bundle.yaml")
	if err := os.WriteFile(local, []byte(bundle), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{local, "../../../shared/manifests/ingress-nginx.yaml"} {
		text, err := os.ReadFile(file)
		if err != nil {
			continue // The public file is kept outside the repository.
		}
		expectSameComponent(t, string(text), func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
			return theiryaml.NewConfigFile(ctx, "file", &theiryaml.ConfigFileArgs{File: file}, opts...)
		}, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
			return ouryaml.NewConfigFile(ctx, "file", &ouryaml.ConfigFileArgs{File: file}, opts...)
		})
		expectSameComponent(t, string(text), func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
			args := theiryaml.ConfigGroupArgs{Files: []string{file + "*"}, ResourcePrefix: "p", SkipAwait: true, Transformations: transformations}
			return theiryaml.NewConfigGroup(ctx, "group", &args, opts...)
		}, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
			args := ouryaml.ConfigGroupArgs{Files: []string{file + "*"}, ResourcePrefix: "p", SkipAwait: true, Transformations: transformations}
			return ouryaml.NewConfigGroup(ctx, "group", &args, opts...)
		})
	}
}

func TestWireOfEveryKindInAManifest(t *testing.T) {
	objects := func() (all []m) {
		for i, constructor := range ourSDK.constructors {
			resource := reflect.TypeOf(constructor).Out(0)
			token, _ := impl.TokenOf(resource)
			if kind, ok := kinds.Builtin(token); ok && !kind.Patch && kind.Name != "Status" {
				all = append(all, m{"apiVersion": kind.APIVersion, "kind": kind.Name, "metadata": m{"name": fmt.Sprint("n", i)}, "items": []any{}})
				if theiryamlv2.IsListKind(kind.APIVersion, kind.Name) != ouryamlv2.IsListKind(kind.APIVersion, kind.Name) {
					t.Errorf("IsListKind differs for %s", token)
				}
			}
		}
		if len(all) < 300 {
			t.Errorf("only %d kinds", len(all))
		}
		return all
	}
	expectSameComponent(t, bundle, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
		return theiryaml.NewConfigGroup(ctx, "group", &theiryaml.ConfigGroupArgs{Objs: objects()}, opts...)
	}, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
		return ouryaml.NewConfigGroup(ctx, "group", &ouryaml.ConfigGroupArgs{Objs: objects()}, opts...)
	})
}

func TestWireOfCharts(t *testing.T) {
	for _, mode := range modes[:4] {
		// These arguments are Pulumi's own inputs, but for four.
		f := filler{mode: mode, concrete: concreteTypes(nil), skip: map[string]bool{
			"ChartArgs.Transformations": true, "ChartArgs.ResourcePrefix": true, "ChartArgs.FetchArgs": true, "ChartArgs.AllowMissingDependencies": true,
		}}
		fill := func(args any) { f.fill(reflect.ValueOf(args).Elem(), "", 0, func(string) bool { return false }) }
		prefix := strings.TrimPrefix(mode.name, "empty")
		expectSameComponent(t, bundle, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
			fetch := new(theirhelm.FetchArgs)
			fill(fetch)
			args := theirhelm.ChartArgs{Transformations: transformations, ResourcePrefix: prefix, FetchArgs: *fetch}
			fill(&args)
			return theirhelm.NewChart(ctx, "chart", args, opts...)
		}, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
			fetch := new(ourhelm.FetchArgs)
			fill(fetch)
			args := ourhelm.ChartArgs{Transformations: transformations, ResourcePrefix: prefix, FetchArgs: *fetch}
			fill(&args)
			return ourhelm.NewChart(ctx, "chart", args, opts...)
		})
	}
}

func TestWireOfKustomizations(t *testing.T) {
	directory := pulumi.String("overlays/prod")
	expectSameComponent(t, bundle, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
		return theirkustomize.NewDirectory(ctx, "k", theirkustomize.DirectoryArgs{Directory: directory, Transformations: transformations, ResourcePrefix: "p"}, opts...)
	}, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
		return ourkustomize.NewDirectory(ctx, "k", ourkustomize.DirectoryArgs{Directory: directory, Transformations: transformations, ResourcePrefix: "p"}, opts...)
	})
}

func TestWireOfCustomResources(t *testing.T) {
	version, kind, name := pulumi.String("example.com/v1"), pulumi.String("Widget").ToStringOutput(), pulumi.String("small")
	fields := m{"spec": m{"token": pulumi.ToSecret("hunter2"), "list": []int{}}, "metadata": m{"name": "ignored"}}
	expectSameComponent(t, bundle, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
		args := theirextensions.CustomResourceArgs{ApiVersion: version, Kind: kind, Metadata: theirmeta.ObjectMetaArgs{Name: name}, OtherFields: fields}
		_, patchErr := theirextensions.NewCustomResourcePatch(ctx, "patch", (*theirextensions.CustomResourcePatchArgs)(&args), opts...)
		_, getErr := theirextensions.GetCustomResource(ctx, "get", pulumi.ID("small"), &theirextensions.CustomResourceState{ApiVersion: version, Kind: kind}, opts...)
		_, registerErr := theiryamlv2.RegisterResource(ctx, "v1", "Pod", "pod", theirroot.UntypedArgs(fields), opts...)
		resource, err := theirextensions.NewCustomResource(ctx, "new", &args, opts...)
		return resource, errors.Join(err, patchErr, getErr, registerErr)
	}, func(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (any, error) {
		args := ourextensions.CustomResourceArgs{ApiVersion: version, Kind: kind, Metadata: ourmeta.ObjectMetaArgs{Name: name}, OtherFields: fields}
		_, patchErr := ourextensions.NewCustomResourcePatch(ctx, "patch", (*ourextensions.CustomResourcePatchArgs)(&args), opts...)
		_, getErr := ourextensions.GetCustomResource(ctx, "get", pulumi.ID("small"), &ourextensions.CustomResourceState{ApiVersion: version, Kind: kind}, opts...)
		_, registerErr := ouryamlv2.RegisterResource(ctx, "v1", "Pod", "pod", ourroot.UntypedArgs(fields), opts...)
		resource, err := ourextensions.NewCustomResource(ctx, "new", &args, opts...)
		return resource, errors.Join(err, patchErr, getErr, registerErr)
	})
}
