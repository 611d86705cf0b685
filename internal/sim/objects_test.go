package sim_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/sim"
	"github.com/lazyk8s/lazyk8s/internal/sim/provider"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

// These tests cover what the provider does to an object before it sends it.

func one(kind, name string, fields m) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		create(ctx, kind, name, fields)
		return nil
	}
}

func withConfig(pairs ...string) sim.Options {
	opts := sim.Options{Config: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		opts.Config[pair[0]] = pair[1]
	}
	return opts
}

func TestFieldsAreAsTheProviderSendsThem(t *testing.T) {
	got := objects(t, sim.Options{}, group(yamlv2.ConfigGroupArgs{Yaml: pulumi.String(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: a, uid: b, resourceVersion: "1", generation: 2, managedFields: [], creationTimestamp: c}
spec: {preserveUnknownFields: false, schema: [{x_kubernetes_list_type: map, x_kubernetes_other: kept, default: null}, null]}
status: {}`)}))
	const want = "map[apiVersion:apiextensions.k8s.io/v1 kind:CustomResourceDefinition metadata:map[name:a] " +
		"spec:map[schema:[map[x-kubernetes-list-type:map x_kubernetes_other:kept] <nil>]]]"
	if text := fmt.Sprint(got["CustomResourceDefinition a"].Fields); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestChildOfUnknownScopeGetsNoNamespaceInItsName(t *testing.T) {
	got := objects(t, sim.Options{}, group(yamlv2.ConfigGroupArgs{Yaml: pulumi.String("{apiVersion: example.com/v1, kind: Zone, metadata: {name: z}}")}))
	if expectObjects(t, got, "Zone z"); got["Zone z"].Resource.Name != "group:z" {
		t.Errorf("the child is named %q", got["Zone z"].Resource.Name)
	}
}

func TestASecretsLastAppliedConfigurationIsSecret(t *testing.T) {
	const applied = "kubectl.kubernetes.io/last-applied-configuration"
	for kind, want := range map[string]bool{"Secret": true, "ConfigMap": false} {
		got := objects(t, sim.Options{}, one("core/v1:"+kind, "a", m{"metadata": m{"annotations": m{applied: `{"data":{"key":"aHVudGVyMg=="}}`, "team": "shop"}}}))
		isSecret := func(key string) bool {
			return value.Contains[value.Secret](value.At(got[kind+" a"].Fields, "metadata", "annotations", key))
		}
		if isSecret(applied) != want || isSecret("team") {
			t.Errorf("got %v", got[kind+" a"].Fields)
		}
	}
}

func TestOutputsHaveTheDefaultsOfACRD(t *testing.T) {
	zone := objects(t, sim.Options{}, group(yamlv2.ConfigGroupArgs{Yaml: pulumi.String(`
{apiVersion: example.com/v1, kind: Zone, metadata: {name: z}, spec: {size: 2, hosts: [{name: a}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones}, spec: {group: example.com, scope: Cluster, names: {kind: Zone},
 versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties: {
   size: {default: 1}, tier: {default: gold}, absent: {properties: {a: {default: b}}}, hosts: {items: {properties: {port: {default: 80}}}}}}}}}}]}}`)}))["Zone z"]
	if got, want := fmt.Sprint(zone.Resource.Outputs()["spec"], zone.Fields["spec"]), "map[hosts:[map[name:a port:80]] size:2 tier:gold] map[hosts:[map[name:a]] size:2]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNames(t *testing.T) {
	generated := m{"metadata": m{"generateName": "web-"}}
	for _, c := range []struct {
		key, setting string
		fields       m
		want         string
	}{
		{"", "", nil, "My_App true"},
		{"pulumi:autonaming", `{"mode":"verbatim"}`, nil, "My_App false"},
		{"pulumi:autonaming", `{"pattern":"${stack}-${name}-${hex(4)}"}`, nil, "stack-My_App true"},
		{"pulumi:autonaming", `{"mode":"disabled","providers":{"kubernetes":{"pattern":"${config.team}-${name}"}}}`, nil, "blue-My_App false"},
		{"pulumi:autonaming", `{"providers":{"kubernetes":{"mode":"disabled","resources":{"kubernetes:core/v1:Pod":{"pattern":"p"}}}}}`, nil, "p false"},
		{"pulumi:autonaming", `{"mode":"disabled"}`, nil, "pulumi:autonaming is disabled"},
		{"pulumi:autonaming", `{"pattern":"${nope}"}`, nil, "${nope}, which has no value"},
		{"", "", generated, "refuses metadata.generateName under server-side apply"},
		{"kubernetes:enableServerSideApply", "false", generated, "name= false"},
	} {
		result, err := record(withConfig(c.key, c.setting, "project:team", "blue"), one("core/v1:Pod", "My_App", c.fields))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("name=%s %t", result.Objects[0].Name, result.Objects[0].Autonamed)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("with %s got %q, want %q", c.setting, got, c.want)
		}
	}
}

func TestDefaultNamespaceComesFromTheContext(t *testing.T) {
	const kubeconfig = "{current-context: a, contexts: [{name: a, context: {namespace: one}}, {name: b, context: {namespace: two}}]}"
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(path, []byte(kubeconfig), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", path+"-absent"+string(filepath.ListSeparator)+path)
	ambient := func(opts sim.Options) sim.Options {
		opts.Provider.UseEnvironment = true
		return opts
	}
	for want, opts := range map[string]sim.Options{
		"Pod p":       {},
		"Pod one/p":   ambient(sim.Options{}),
		"Pod two/p":   withConfig("kubernetes:kubeconfig", kubeconfig, "kubernetes:context", "b"),
		"Pod three/p": ambient(withConfig("kubernetes:namespace", "three")),
	} {
		expectObjects(t, objects(t, opts, one("core/v1:Pod", "p", nil)), want)
	}
}

func TestProvidersKeepObjectsApart(t *testing.T) {
	result, err := record(sim.Options{}, func(ctx *pulumi.Context) error {
		create(ctx, "core/v1:Pod", "0", m{"metadata": m{"name": "p"}})
		for i, name := range []string{"east", "default"} {
			cluster, err := kubernetes.NewProvider(ctx, name, nil)
			if err != nil {
				return err
			}
			create(ctx, "core/v1:Pod", fmt.Sprint(i+1), m{"metadata": m{"name": "p"}}, pulumi.Provider(cluster))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	o := result.Objects
	if o[0].Provider != "default" || o[1].Provider != "east" || !strings.HasPrefix(o[2].Provider, "default-") || sim.CheckOwners(o) != nil {
		t.Errorf("the providers are %s, %s and %s: %v", o[0].Provider, o[1].Provider, o[2].Provider, sim.CheckOwners(o))
	}
}

func TestAnExportSuppliesOnlyWhatTheClusterAssigned(t *testing.T) {
	opts := sim.Options{Provider: provider.Options{Deployed: map[string]m{"urn:pulumi:stack::project::kubernetes:core/v1:Service::web": {
		"metadata": m{"uid": "1234", "name": "web-a1b2", "labels": m{"old": "x"}},
	}}}}
	got := objects(t, opts, func(ctx *pulumi.Context) error {
		service := create(ctx, "core/v1:Service", "web", m{"metadata": m{"labels": m{"new": "y"}}})
		create(ctx, "core/v1:ConfigMap", "copy", m{"data": m{"uid": service.Metadata.Uid(), "labels": service.Metadata.Labels()}})
		return nil
	})
	if text := fmt.Sprint(value.At(got["ConfigMap copy"].Fields, "data")); text != "map[labels:map[new:y] uid:1234]" {
		t.Error(text)
	}
}
