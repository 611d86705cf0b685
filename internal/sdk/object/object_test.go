package object

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

type fields = map[string]any

type wrapped struct{ value any }

func (w wrapped) Unwrap() any { return w.value }

func named(apiVersion, kind, namespace, name string) fields {
	return fields{"apiVersion": apiVersion, "kind": kind, "metadata": fields{"namespace": namespace, "name": name}}
}

func with(object fields, key string, value any) fields {
	object[key] = value
	return object
}

func yoyos(scope string) fields {
	return with(named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "yoyos.toys.io"), "spec", fields{
		"group": "toys.io", "scope": scope, "names": map[string]string{"kind": "Yoyo"},
		"versions": []fields{{"name": "v1beta1"}, {"name": "v1", "served": true, "storage": true}},
	})
}

func ExampleID() {
	id := IDOf(fields{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": wrapped{fields{"name": wrapped{"web"}, "namespace": "shop"}}})
	fmt.Println(id, id.GroupKind(), id.Token())
	// Output: Deployment shop/web Deployment.apps kubernetes:apps/v1:Deployment
}

func TestKeysIgnoreVersionAndDefaultNamespace(t *testing.T) {
	web := ID{"apps/v1", "Deployment", "", "web"}
	for other, same := range map[ID]bool{
		{"apps/v1beta2", "Deployment", "default", "web"}: true,
		{"toys.io/v1", "Deployment", "", "web"}:          false,
		{"apps/v1", "Deployment", "shop", "web"}:         false,
		{"apps/v1", "DaemonSet", "", "web"}:              false,
	} {
		if got := web.Key() == other.Key(); got != same {
			t.Errorf("%s and %s %s are the same: %t, want %t", web, other.APIVersion, other, got, same)
		}
	}
}

func TestIsList(t *testing.T) {
	for _, c := range []struct {
		object     fields
		list, kind bool
	}{
		{fields{"apiVersion": "v1", "kind": "List"}, true, true},
		{fields{"apiVersion": "apps/v1", "kind": "DeploymentList"}, true, true},
		{fields{"apiVersion": "toys.io/v1", "kind": "YoyoList", "items": []any{}}, true, false},
		{with(named("toys.io/v1", "AllowList", "", "a"), "items", []any{}), false, false},
		{fields{"apiVersion": "toys.io/v1", "kind": "AllowList", "spec": fields{}}, false, false},
		{named("v1", "Pod", "", "a"), false, false},
	} {
		id := IDOf(c.object)
		if list, kind := IsList(c.object), IsListKind(id.APIVersion, id.Kind); list != c.list || kind != c.kind {
			t.Errorf("%v: IsList is %t and IsListKind is %t", c.object, list, kind)
		}
	}
}

func TestSecretFields(t *testing.T) {
	if got := fmt.Sprint(SecretFields(SecretKind), SecretFields(GroupKind{"toys.io", "Secret"})); got != "[data stringData] []" {
		t.Error(got)
	}
}

func TestDefinitions(t *testing.T) {
	definitions := Definitions{}
	definitions.Add(yoyos("Cluster"))
	definitions.Add(named("v1", "Pod", "", "a"))
	yoyo := GroupKind{"toys.io", "Yoyo"}
	if want := (Definitions{yoyo: {yoyo, false, []Version{{"v1beta1", false, false}, {"v1", true, true}}}}); !reflect.DeepEqual(definitions, want) {
		t.Errorf("got %#v", definitions)
	}
	for id, want := range map[ID]string{
		{"toys.io/v9", "Yoyo", "", ""}: "false true", {"toys.io/v1", "Top", "", ""}: "false false", {"v1", "Pod", "", ""}: "true true",
	} {
		if got := fmt.Sprint(definitions.Scope(id)); got != want {
			t.Errorf("the scope of %s is %s, want %s", id.Kind, got, want)
		}
	}
}

func TestNeeds(t *testing.T) {
	pod := named("v1", "Pod", "", "a")
	objects := []fields{named("toys.io/v1", "Yoyo", "shop", "red"), yoyos("Namespaced"), named("v1", "Namespace", "", "shop"), pod}
	with(pod["metadata"].(fields), "annotations", fields{DependsOnAnnotation: "toys.io/namespaces/shop/Yoyo/red, /Namespace/shop"})
	annotated, err := AnnotatedNeeds(objects)
	if got := fmt.Sprint(Needs(objects), annotated, err); got != "[[2 1] [] [] []] [[2 1] [] [] [0 2]] <nil>" {
		t.Error(got)
	}
	if _, err := AnnotatedNeeds(objects[1:]); err == nil || !strings.Contains(err.Error(), "Pod a") {
		t.Errorf("a missing dependency gave %v", err)
	}
}

func TestStageNumbersStay(t *testing.T) {
	var got []Stage
	for _, object := range []fields{
		named("v1", "Namespace", "", "a"), yoyos(""), named("v1", "Secret", "", "a"),
		with(named("v1", "Secret", "", "a"), "type", "kubernetes.io/service-account-token"), named("v1", "Service", "", "a"),
		named("batch/v1", "Job", "", "a"), named("toys.io/v1", "Service", "", "a"), named("apiregistration.k8s.io/v1", "APIService", "", "a"),
	} {
		got = append(got, StageOf(object, false))
	}
	if got := fmt.Sprint(got, StageOf(yoyos(""), true)); got != "[10 20 30 40 50 60 70 80] 90" {
		t.Error(got)
	}
}
