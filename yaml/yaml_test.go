package yaml_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/apiextensions"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	rbacv1 "github.com/lazyk8s/lazyk8s/rbac/v1"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// These tests link rbac/v1, and neither core/v1 nor apps/v1.

type m = map[string]any

const bundle = `
apiVersion: example.com/v1
kind: Widget
metadata: {name: small, namespace: shop}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, stringData: {password: hunter2}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleList
  items: [{metadata: {name: reader, namespace: default}}]
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, names: {kind: Widget}}
`

func deploy(t *testing.T, args yaml.ConfigGroupArgs, opts ...pulumi.ResourceOption) (group *yaml.ConfigGroup, recorder *mocks.Recorder) {
	t.Helper()
	recorder = mocks.Run(t, func(ctx *pulumi.Context) (err error) {
		group, err = yaml.NewConfigGroup(ctx, "group", &args, opts...)
		return err
	})
	return group, recorder
}

func Example() {
	err := new(mocks.Recorder).Run(func(ctx *pulumi.Context) error { // This stands in for pulumi.Run.
		group, err := yaml.NewConfigGroup(ctx, "shop", &yaml.ConfigGroupArgs{
			YAML: []string{bundle},
			Transformations: []yaml.Transformation{func(state map[string]any, _ ...pulumi.ResourceOption) {
				if state["kind"] == "Widget" {
					yaml.Omit(state)
				}
			}},
		})
		if err != nil {
			return err
		}
		fmt.Printf("%d children\n", len(group.Resources))
		fmt.Printf("%T\n", group.GetResource("rbac.authorization.k8s.io/v1/Role", "reader", ""))
		fmt.Printf("%T\n", group.GetResource("apps/v1/Deployment", "web", ""))
		return nil
	})
	fmt.Println(err)
	// Output:
	// 5 children
	// *v1.Role
	// *kubernetes.GenericResource
	// <nil>
}

func TestUnlinkedChildrenAreWhole(t *testing.T) {
	group, recorder := deploy(t, yaml.ConfigGroupArgs{YAML: []string{bundle}, ResourcePrefix: "p", SkipAwait: true}, pulumi.Version("4.1.0"))
	if _, ok := group.GetResource("v1/Secret", "login", "p-shop").(*apiextensions.CustomResource); !ok {
		t.Errorf("the children are %v", group.Resources)
	}
	secret := recorder.Named(t, "p-shop/login")
	if secret.TypeToken != "kubernetes:core/v1:Secret" || !secret.Inputs["stringData"].IsSecret() || len(secret.RegisterRPC.GetAdditionalSecretOutputs()) != 2 {
		t.Errorf("the Secret is %v", secret.RegisterRPC)
	}
	web := recorder.Named(t, "p-web").RegisterRPC
	if !strings.Contains(fmt.Sprint(web.GetAliases()), "kubernetes:apps/v1beta2:Deployment") || web.GetVersion() != "4.1.0" ||
		!strings.HasSuffix(web.GetParent(), "kubernetes:yaml:ConfigGroup::group") || !strings.Contains(web.String(), "pulumi.com/skipAwait") {
		t.Errorf("the Deployment is %v", web)
	}
	for name, want := range map[string][]string{"p-shop/small": {"p-shop", "p-widgets.example.com"}, "p-shop/login": {"p-shop"}, "p-web": nil} {
		var got []string
		for _, urn := range recorder.Named(t, name).RegisterRPC.GetDependencies() {
			got = append(got, urn[strings.LastIndex(urn, ":")+1:])
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s depends on %v, want %v", name, got, want)
		}
	}
}

func TestLookup(t *testing.T) {
	group, _ := deploy(t, yaml.ConfigGroupArgs{YAML: []string{bundle}, ResourcePrefix: "p"})
	for _, namespace := range []string{"", "default"} {
		name := kubernetes.Lookup[rbacv1.RoleOutput](group, namespace, "reader").Metadata().Name().Elem()
		if got, err := mocks.Await(name); got.Value != "reader" {
			t.Errorf("in %q: got %v and %v", namespace, got.Value, err)
		}
	}
	for want, output := range map[string]pulumi.Output{
		"rbac.authorization.k8s.io/v1 Role default/reader": kubernetes.Lookup[rbacv1.RoleOutput](group, "shop", "reader"),
		`v1:ClusterRole "reader"`:                          kubernetes.Lookup[rbacv1.ClusterRoleOutput](group, "", "reader"),
		"name the output of a kind":                        kubernetes.Lookup[metav1.ObjectMetaPtrOutput](group, "", "reader"),
		"cannot look up a":                                 kubernetes.Lookup[pulumi.Output](group, "", "reader"),
	} {
		if _, err := mocks.Await(output); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTransformationsChooseAndModifyNothingOfTheCallers(t *testing.T) {
	objects := func() []m {
		return []m{
			{"apiVersion": "v1", "kind": "Secret", "metadata": m{"name": "kept", "annotations": map[string]string{"a": "b"}}, "data": m{"k": "dg=="}},
			{"apiVersion": "v1", "kind": "ConfigMap", "metadata": m{"name": "omitted"}},
			{"apiVersion": "v1", "kind": "Service", "metadata": m{"name": "listed"}, "spec": m{}},
			{"apiVersion": "v1", "kind": "List", "items": []m{{"apiVersion": "v1", "kind": "Pod", "metadata": m{"name": "item"}}}},
		}
	}
	given := objects()
	_, recorder := deploy(t, yaml.ConfigGroupArgs{Objs: given, SkipAwait: true, Transformations: []yaml.Transformation{
		func(state m, _ ...pulumi.ResourceOption) {
			switch state["kind"] {
			case "Secret":
				state["data"].(m)["added"] = "dg=="
				yaml.SetOptions(state, pulumi.Protect(true))
			case "ConfigMap":
				yaml.Omit(state)
			case "Service":
				state["apiVersion"], state["kind"] = "v1", "List"
			case "List":
				yaml.SetOptions(state, pulumi.RetainOnDelete(true))
			}
		},
		func(state m, _ ...pulumi.ResourceOption) {
			for key := range state {
				if strings.Contains(key, "lazyk8s") {
					t.Errorf("a transformation sees the key %q", key)
				}
			}
		},
	}})
	if !reflect.DeepEqual(given, objects()) {
		t.Errorf("the caller's maps became %v", given)
	}
	kept, item := recorder.Named(t, "kept"), recorder.Named(t, "item").RegisterRPC
	if len(recorder.Resources) != 3 || !kept.RegisterRPC.GetProtect() || kept.RegisterRPC.GetRetainOnDelete() || item.GetProtect() || !item.GetRetainOnDelete() {
		t.Errorf("registered %v", recorder.Resources)
	}
	want := m{"name": "kept", "annotations": m{"a": "b", "pulumi.com/skipAwait": "true"}}
	if got := kept.Inputs["metadata"].Mappable(); !reflect.DeepEqual(got, want) || len(kept.Inputs) != 4 {
		t.Errorf("sent %v", kept.Inputs)
	}
}

func TestBadInputRegistersNoChild(t *testing.T) {
	cycle := m{"apiVersion": "v1", "kind": "ConfigMap"}
	cycle["data"] = cycle
	for want, args := range map[string]yaml.ConfigGroupArgs{
		"absent.yaml":                          {Files: []string{"absent.yaml"}},
		"already defined at YAML[0]:":          {YAML: []string{"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}"}},
		"did you mean Secret?":                 {YAML: []string{"{apiVersion: v1, kind: secret, metadata: {name: a}, stringData: {a: hunter2}}"}},
		"set SkipNonObjects":                   {YAML: []string{"just: text"}},
		"Objs[0]: the Secret has no":           {Objs: []m{{"apiVersion": "v1", "kind": "Secret", "stringData": m{"a": "hunter2"}}}},
		"Objs[0]: the object is nested deeper": {Objs: []m{cycle}},
		"Objs[0]: the object is a nil map":     {Objs: []m{nil}},
		"YAML[0]:2: the object has no kind":    {Transformations: []yaml.Transformation{func(state m, _ ...pulumi.ResourceOption) { delete(state, "kind") }}},
	} {
		args.YAML = append([]string{bundle}, args.YAML...)
		recorder := new(mocks.Recorder)
		err := recorder.Run(func(ctx *pulumi.Context) error {
			_, err := yaml.NewConfigGroup(ctx, "group", &args)
			return err
		})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || len(recorder.Resources) != 1 {
			t.Errorf("got %v and %d resources, want %q", err, len(recorder.Resources), want)
		}
	}
}

func TestSkipNonObjects(t *testing.T) {
	if group, _ := deploy(t, yaml.ConfigGroupArgs{YAML: []string{"just: text\n---" + bundle}, SkipNonObjects: true}); len(group.Resources) != 6 {
		t.Errorf("the children are %v", group.Resources)
	}
}
