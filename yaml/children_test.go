package yaml_test

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/apiextensions"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/yaml"
)

func aliasesOf(r pulumi.MockResourceArgs) (aliases []string) {
	for _, alias := range r.RegisterRPC.GetAliases() {
		aliases = append(aliases, alias.GetSpec().GetType()+"::"+alias.GetSpec().GetName())
	}
	return aliases
}

func TestBlankNamespaceKeepsEitherName(t *testing.T) {
	for _, args := range []yaml.ConfigGroupArgs{
		{YAML: []string{"apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: blank\n  namespace:\n"}},
		{Objs: []m{{"apiVersion": "batch/v1", "kind": "CronJob", "metadata": m{"name": "blank", "namespace": nil}}}},
	} {
		for _, prefix := range []string{"", "p-"} {
			args.ResourcePrefix = strings.TrimSuffix(prefix, "-")
			group, recorder := deploy(t, args)
			child := recorder.Named(t, prefix+"%!s(<nil>)/blank")
			for _, want := range []string{"::" + prefix + "blank", "kubernetes:batch/v1beta1:CronJob::", "kubernetes:batch/v1beta1:CronJob::" + prefix + "blank"} {
				if !slices.Contains(aliasesOf(child), want) {
					t.Errorf("the aliases %q lack %q", aliasesOf(child), want)
				}
			}
			if group.GetResource("batch/v1/CronJob", prefix+"blank", "") == nil || len(child.Inputs["metadata"].ObjectValue()) != 1 {
				t.Errorf("the children are %v, with the inputs %v", group.Resources, child.Inputs)
			}
		}
	}
}

func TestRemovingABlankNamespaceKeepsTheChild(t *testing.T) {
	_, recorder := deploy(t, yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: blank}}"}, ResourcePrefix: "p"})
	if got := aliasesOf(recorder.Named(t, "p-blank")); !slices.Equal(got, []string{"::p-%!s(<nil>)/blank"}) {
		t.Errorf("the aliases are %q", got)
	}
}

func TestTransformationsSeeNulls(t *testing.T) {
	const text = "{apiVersion: x.example.com/v1, kind: Yoyo, metadata: {name: a, annotations: null}, spec: {gone: null, list: [1, null], values: {cpu: null}}}"
	var seen string
	_, recorder := deploy(t, yaml.ConfigGroupArgs{YAML: []string{text}, SkipAwait: true, Transformations: []yaml.Transformation{
		func(state m, _ ...pulumi.ResourceOption) { seen = fmt.Sprint(state["metadata"], state["spec"]) },
	}})
	if seen != "map[annotations:<nil> name:a] map[gone:<nil> list:[1 <nil>] values:map[cpu:<nil>]]" {
		t.Errorf("the transformation saw %s", seen)
	}
	if sent := recorder.Named(t, "a").Inputs["spec"].Mappable(); !reflect.DeepEqual(sent, m{"list": []any{1.0, nil}, "values": m{}}) {
		t.Errorf("sent %v", sent)
	}
}

func TestCustomResourceIsAliasedToTheVersionsOfItsCRD(t *testing.T) {
	_, recorder := deploy(t, yaml.ConfigGroupArgs{YAML: []string{`
{apiVersion: x.example.com/v1, kind: Yoyo, metadata: {name: red, namespace: a}}
---
{apiVersion: y.example.com/v1, kind: Yoyo, metadata: {name: unrelated, namespace: a}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: yoyos.x.example.com}
spec: {group: x.example.com, names: {kind: Yoyo}, versions: [{name: v1beta1, served: false}, {name: v1, served: true}, {name: v2, served: true}]}`}})
	got := fmt.Sprint(aliasesOf(recorder.Named(t, "a/red")), aliasesOf(recorder.Named(t, "a/unrelated")))
	if got != "[kubernetes:x.example.com/v1beta1:Yoyo:: kubernetes:x.example.com/v2:Yoyo::] []" {
		t.Errorf("the aliases are %s", got)
	}
}

func TestOneObjectInTwoComponents(t *testing.T) {
	run := func(prefix string) error {
		return new(mocks.Recorder).Run(func(ctx *pulumi.Context) error {
			text := []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}"}
			_, first := yaml.NewConfigGroup(ctx, "eu", &yaml.ConfigGroupArgs{YAML: text})
			_, second := yaml.NewConfigGroup(ctx, "us", &yaml.ConfigGroupArgs{YAML: text, ResourcePrefix: prefix})
			return errors.Join(first, second)
		})
	}
	err := run("")
	for _, want := range []string{"ConfigMap shop/settings", `ConfigGroup "eu" (YAML[0]:1)`, `ConfigGroup "us" (YAML[0]:1)`, "ResourcePrefix"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := run("us"); err != nil {
		t.Error(err)
	}
}

func TestSourcePositionIsTheCallers(t *testing.T) {
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		args := &apiextensions.CustomResourceArgs{ApiVersion: pulumi.String("x.example.com/v1"), Kind: pulumi.String("Yoyo")}
		_, err1 := yaml.NewConfigGroup(ctx, "group", nil)
		_, err2 := apiextensions.NewCustomResource(ctx, "custom", args)
		_, err3 := apiextensions.NewCustomResourcePatch(ctx, "patch", (*apiextensions.CustomResourcePatchArgs)(args))
		_, err4 := kubernetes.NewResource(ctx, "kubernetes:core/v1:Pod", "pod", nil)
		return errors.Join(err1, err2, err3, err4)
	})
	for _, r := range recorder.Resources {
		if file := path.Base(r.RegisterRPC.GetSourcePosition().GetUri()); file != "children_test.go" {
			t.Errorf("%s comes from %s", r.Name, file)
		}
	}
}
