package kubetest_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	apiextensionsv1 "github.com/lazyk8s/lazyk8s/apiextensions/v1"
	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/kubetest"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func configMapYAML(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
}

func TestDependsOnPassesThroughComponents(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		after := func(r pulumi.Resource) pulumi.ResourceOption { return pulumi.DependsOn([]pulumi.Resource{r}) }
		before, err := corev1.NewConfigMap(ctx, "before", nil)
		v1, err1 := yaml.NewConfigGroup(ctx, "v1", &yaml.ConfigGroupArgs{YAML: []string{configMapYAML("child1"), configMapYAML("sibling")}}, after(before))
		v2, err2 := yamlv2.NewConfigGroup(ctx, "v2", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(configMapYAML("child2"))}, after(before))
		_, err3 := corev1.NewConfigMap(ctx, "after1", nil, after(v1))
		_, err4 := corev1.NewConfigMap(ctx, "after2", nil, after(v2))
		_, err5 := corev1.NewConfigMap(ctx, "partial", nil, after(v1.GetResource("v1/ConfigMap", "child1", "")))
		_, err6 := corev1.NewConfigMap(ctx, "nested", nil, pulumi.Parent(before))
		return errors.Join(err, err1, err2, err3, err4, err5, err6)
	}, kubetest.Options{})
	resources := map[string]*kubetest.Resource{
		"v1": stack.Resource("kubernetes:yaml:ConfigGroup", "v1"), "v2": stack.Resource("kubernetes:yaml/v2:ConfigGroup", "v2"),
	}
	for _, o := range stack.Objects {
		resources[o.Name] = o.Resource
	}
	for pair, want := range map[string]bool{
		"after1 child1": true, "after1 v1": true, "after1 before": true, "child1 before": true,
		"after2 child2": true, "after2 v2": true, "after2 before": true, "child2 before": true, "nested before": true,
		"child1 v1": false, "child2 v2": false, "child1 sibling": false, "after1 child2": false, "before child1": false, "partial v1": false,
	} {
		r, other, _ := strings.Cut(pair, " ")
		if got := resources[r].DependsOn(resources[other]); got != want {
			t.Errorf("%s depends on %s: %t, want %t", r, other, got, want)
		}
	}
}

func TestTryReturnsTheseErrors(t *testing.T) {
	for want, program := range map[string]pulumi.RunFunc{
		"project:size is required":             func(ctx *pulumi.Context) error { config.Require(ctx, "size"); return nil },
		"project:token does not have the type": func(ctx *pulumi.Context) error { config.RequireInt(ctx, "token"); return nil },
		"ConfigMap a comes from both": func(ctx *pulumi.Context) error {
			_, err := corev1.NewConfigMap(ctx, "a", nil)
			_, other := corev1.NewConfigMap(ctx, "b", &corev1.ConfigMapArgs{Metadata: metav1.ObjectMetaArgs{Name: pulumi.String("a")}})
			return errors.Join(err, other)
		},
	} {
		if _, err := kubetest.Try(t, program, options("")); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnswersTakeAnyJSONValue(t *testing.T) {
	type zone struct {
		Name string `json:"name"`
	}
	answer := map[string]any{"list": []string{"a"}, "map": map[string]string{"b": "c"}, "struct": &zone{"d"}, "count": uint8(5)}
	program := func(ctx *pulumi.Context) error {
		var result map[string]any
		if err := ctx.Invoke("aws:index:getZones", nil, &result); err != nil {
			return err
		}
		ctx.Export("result", pulumi.ToMap(result))
		network, err := pulumi.NewStackReference(ctx, "network", nil)
		ctx.Export("outputs", network.Outputs)
		return err
	}
	options := kubetest.Options{
		Outputs:   map[kubetest.Key]map[string]any{{Type: "pulumi:pulumi:StackReference", Name: "network"}: {"outputs": answer}},
		Functions: map[string]func(map[string]any) (map[string]any, error){"aws:index:getZones": func(map[string]any) (map[string]any, error) { return answer, nil }},
	}
	for name, got := range kubetest.Run(t, program, options).Exports {
		if text := fmt.Sprint(got); text != "map[count:5 list:[a] map:map[b:c] struct:map[name:d]]" {
			t.Errorf("%s is %s", name, text)
		}
	}
	answer["channel"] = make(chan int)
	if _, err := kubetest.Try(t, program, options); err == nil || !strings.Contains(err.Error(), `"outputs" is a map[string]interface {}, which has no JSON form`) {
		t.Errorf("got %v", err)
	}
}

func TestGetKeepsSchemaExtensionsAndQuantities(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		crd, err := apiextensionsv1.NewCustomResourceDefinition(ctx, "crd", &apiextensionsv1.CustomResourceDefinitionArgs{
			Spec: apiextensionsv1.CustomResourceDefinitionSpecArgs{
				Group: pulumi.String("example.com"), Scope: pulumi.String("Cluster"),
				Names: apiextensionsv1.CustomResourceDefinitionNamesArgs{Kind: pulumi.String("Zone"), Plural: pulumi.String("zones")},
				Versions: apiextensionsv1.CustomResourceDefinitionVersionArray{apiextensionsv1.CustomResourceDefinitionVersionArgs{
					Name: pulumi.String("v1"), Served: pulumi.Bool(true), Storage: pulumi.Bool(true),
					Schema: apiextensionsv1.CustomResourceValidationArgs{
						OpenAPIV3Schema: apiextensionsv1.JSONSchemaPropsArgs{X_kubernetes_preserve_unknown_fields: pulumi.Bool(true)},
					},
				}},
			},
		})
		if err != nil {
			return err
		}
		ctx.Export("read back", crd.Spec.Versions().Index(pulumi.Int(0)).Schema().OpenAPIV3Schema().X_kubernetes_preserve_unknown_fields())
		_, err = yaml.NewConfigGroup(ctx, "quota", &yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1}}}"}})
		return err
	}, kubetest.Options{})
	schema := kubetest.Get[apiextensionsv1.CustomResourceDefinitionType](stack, "", "crd").Spec.Versions[0].Schema.OpenAPIV3Schema
	if schema.X_kubernetes_preserve_unknown_fields == nil || stack.Exports["read back"] != true || !strings.Contains(stack.YAML(), "x-kubernetes-preserve-unknown-fields: true") {
		t.Errorf("the extension is lost or misspelt: %v\n%s", stack.Exports, stack.YAML())
	}
	if cpu := kubetest.Get[corev1.ResourceQuotaType](stack, "", "q").Spec.Hard["cpu"]; cpu != "1" {
		t.Errorf("cpu is %q", cpu)
	}
}

func TestWhatIsComputedFromAClusterIPIsUnknown(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		service, err := corev1.NewService(ctx, "web", &corev1.ServiceArgs{Spec: corev1.ServiceSpecArgs{}})
		if err != nil {
			return err
		}
		from := func(f func(string) string) pulumi.StringOutput {
			return service.Spec.ClusterIP().Elem().ApplyT(f).(pulumi.StringOutput)
		}
		ctx.Export("hash", from(func(ip string) string { return fmt.Sprint(sha256.Sum256([]byte(ip))) }))
		_, err = corev1.NewConfigMap(ctx, "copy", &corev1.ConfigMapArgs{Data: pulumi.StringMap{
			"hash":   from(func(ip string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(ip))) }),
			"parsed": from(func(ip string) string { return net.ParseIP(ip).String() }),
			"type":   service.Spec.Type().Elem(),
		}})
		return err
	}, kubetest.Options{})
	if data := kubetest.Get[corev1.ConfigMapType](stack, "", "copy").Data; data["hash"] != "" || data["parsed"] != "" || stack.Exports["hash"] != nil {
		t.Errorf("the test is handed %v and %v", data, stack.Exports)
	}
	if o := stack.Object("ConfigMap", "", "copy"); !o.IsUnknown("data", "hash") || !o.IsUnknown("data", "parsed") || o.IsUnknown("data", "type") {
		t.Errorf("the wrong fields are unknown in %v", o.Fields)
	}
}
