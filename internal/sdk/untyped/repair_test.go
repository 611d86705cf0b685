package untyped_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

func pod(name, container string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {containers: [{name: a}, {name: b, " + container + "}]}}"
}

const limits = "resources: {limits: {cpu: 1, gpu: 0.5, memory: 1Gi}}"

func limitsOf(component kubernetes.Component, name string) pulumi.StringMapOutput {
	return kubernetes.Lookup[corev1.PodOutput](component, "", name).Spec().Containers().Index(pulumi.Int(1)).Resources().Limits()
}

func TestQuantityMayBeANumber(t *testing.T) {
	stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
		v1, err1 := yaml.NewConfigGroup(ctx, "v1", &yaml.ConfigGroupArgs{YAML: []string{pod("v1", limits)}})
		v2, err2 := yamlv2.NewConfigGroup(ctx, "v2", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(pod("v2", limits))})
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		ctx.Export("v1", limitsOf(v1, "v1"))
		ctx.Export("v2", limitsOf(v2, "v2"))
		return nil
	}, kubetest.Options{})
	for _, name := range []string{"v1", "v2"} {
		typed := kubetest.Get[corev1.PodType](stack, "", name).Spec.Containers[1].Resources.Limits
		exported, _ := stack.Exports[name].(map[string]any)
		if fmt.Sprint(typed) != "map[cpu:1 gpu:0.5 memory:1Gi]" || exported["cpu"] != "1" || exported["gpu"] != "0.5" {
			t.Errorf("%s: Get gives %v, and Spec %#v", name, typed, exported)
		}
	}
}

func TestRepairChangesOnlyHowTheAnswerIsRead(t *testing.T) {
	var group *yaml.ConfigGroup
	recorder := mocks.Run(t, func(ctx *pulumi.Context) (err error) {
		group, err = yaml.NewConfigGroup(ctx, "pods", &yaml.ConfigGroupArgs{
			YAML: []string{pod("plain", limits), pod("secret", limits), pod("bad", "ports: [{containerPort: hunter2}]")},
			Transformations: []yaml.Transformation{func(state map[string]any, _ ...pulumi.ResourceOption) {
				if state["metadata"].(map[string]any)["name"] == "secret" {
					state["spec"] = pulumi.ToSecret(state["spec"])
				}
			}},
		})
		return err
	})
	for name, secret := range map[string]bool{"plain": false, "secret": true} {
		child := group.GetResource("v1/Pod", name, "").(*corev1.Pod)
		if got, err := mocks.Await(child.Spec); err != nil || got.Secret != secret || len(got.Dependencies) == 0 || got.Dependencies[0] != child {
			t.Errorf("the Spec of %s is %+v, %v", name, got, err)
		}
	}
	if sent := fmt.Sprintf("%#v", recorder.Named(t, "plain").Inputs.Mappable()); !strings.Contains(sent, `"cpu":1,`) {
		t.Errorf("sent %s", sent)
	}
	const want = `Pod "bad": spec.containers[1].ports[0].containerPort must be an integer, but is a string`
	if _, err := mocks.Await(limitsOf(group, "bad")); !strings.HasSuffix(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
