// Package native tests package kubernetes/native against the real types of k8s.io/api.
package native

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/diff"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/randfill"

	lazycorev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/internal/sdk/untyped"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	_ "github.com/lazyk8s/lazyk8s/kubernetes/all"
	"github.com/lazyk8s/lazyk8s/kubernetes/native"
)

func newFiller(seed int64) *randfill.Filler {
	return randfill.NewWithSeed(seed).NilChance(0).NumElements(1, 1).MaxDepth(40).Funcs(
		func(n *int64, c randfill.Continue) { *n = c.Int63n(1 << 53) },
		func(s *string, c randfill.Continue) { *s = "s" + c.String(8) },
		func(t *metav1.Time, c randfill.Continue) { *t = metav1.Unix(1+c.Int63n(1<<31), 0) },
		func(t *metav1.MicroTime, c randfill.Continue) {
			*t = metav1.NewMicroTime(metav1.Unix(1+c.Int63n(1<<31), 1000).Time)
		},
		func(q *resource.Quantity, c randfill.Continue) {
			*q = resource.MustParse(fmt.Sprint(1+c.Intn(999), "Mi"))
		},
		func(f *metav1.FieldsV1, _ randfill.Continue) { _ = f.UnmarshalJSON([]byte(`{"f:spec":{}}`)) },
		func(r *runtime.RawExtension, _ randfill.Continue) { r.Raw = []byte(`{"a":[1,"b"]}`) },
		func(v *intstr.IntOrString, c randfill.Continue) {
			*v = []intstr.IntOrString{intstr.FromInt32(c.Int31()), intstr.FromString("http")}[c.Intn(2)]
		},
	)
}

// expectState checks native.Decode, for a type that is known only at run time.
func expectState(t *testing.T, r pulumi.Resource, want runtime.Object) {
	t.Helper()
	got := reflect.New(reflect.TypeOf(want).Elem()).Interface()
	result, err := mocks.Await(native.Decode[json.RawMessage](r))
	if err == nil {
		err = json.Unmarshal(result.Value.(json.RawMessage), got)
	}
	gvk := want.GetObjectKind().GroupVersionKind()
	if err != nil || result.Secret != (gvk.Kind == "Secret") || !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("%s through a %T: the error is %v, secret is %v, and the difference:\n%.800s", gvk, r, err, result.Secret, diff.Diff(want, got))
	}
}

// isServed is false for the removed versions. Their Go types have gained fields that
// no server ever had, and that the SDK's types therefore lack.
func isServed(object runtime.Object) bool {
	if lifecycle, ok := object.(interface{ APILifecycleRemoved() (major, minor int) }); ok {
		_, minor := lifecycle.APILifecycleRemoved()
		return minor > 37
	}
	return true
}

func roundTrip(t *testing.T, ctx *pulumi.Context, token, name string, object runtime.Object) error {
	typed, err := native.NewResource(ctx, name, object, nil)
	if err != nil {
		return err
	}
	if isServed(object) {
		expectState(t, typed, object)
	}
	// This is the resource as a program that does not link its group has it.
	generic := new(kubernetes.GenericResource)
	urn, err := mocks.Await(typed.URN())
	if err == nil {
		err = ctx.RegisterResource(token, name, nil, generic, pulumi.URN_(fmt.Sprint(urn.Value)))
		expectState(t, generic, object)
	}
	return err
}

func TestEveryKindMakesTheRoundTrip(t *testing.T) {
	types := scheme.Scheme.AllKnownTypes()
	all := slices.SortedFunc(maps.Keys(types), func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) })
	tested := 0
	mocks.Run(t, func(ctx *pulumi.Context) error {
		for i, gvk := range all {
			if _, isObject := reflect.New(types[gvk]).Interface().(metav1.Object); !isObject {
				continue
			}
			token := untyped.Token(gvk.ToAPIVersionAndKind())
			for seed := range 2 {
				object := reflect.New(types[gvk]).Interface().(runtime.Object)
				newFiller(int64(2*i + seed)).Fill(object)
				object.GetObjectKind().SetGroupVersionKind(gvk)
				if err := roundTrip(t, ctx, token, fmt.Sprint(seed), object); err != nil {
					return err
				}
			}
			tested++
		}
		return nil
	})
	if t.Logf("%d kinds made the round trip", tested); tested < 160 {
		t.Error("that is too few")
	}
}

func TestWhatGoAddsIsNotSent(t *testing.T) {
	set := &appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{
		Replicas:             new(int32(0)),
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{}},
		Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			Volumes: []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
		}},
	}}
	service := &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}, {Port: 81, TargetPort: intstr.FromString("http")}}}}
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		if _, err := native.NewResource(ctx, "set", set, scheme.Scheme); err != nil {
			return err
		}
		_, err := native.NewResource(ctx, "service", service, scheme.Scheme)
		return err
	})
	for name, want := range map[string]string{
		"set": `{"apiVersion":"apps/v1","kind":"StatefulSet","spec":{"replicas":0,"serviceName":"",` +
			`"template":{"spec":{"volumes":[{"emptyDir":{},"name":"tmp"}]}},"updateStrategy":{},"volumeClaimTemplates":[{"spec":{"resources":{}}}]}}`,
		"service": `{"apiVersion":"v1","kind":"Service","spec":{"ports":[{"port":80},{"port":81,"targetPort":"http"}]}}`,
	} {
		if got, _ := json.Marshal(recorder.Named(t, name).Inputs.Mappable()); string(got) != want {
			t.Errorf("sent\n%s, want\n%s", got, want)
		}
	}
	if set.Kind != "" {
		t.Error("the caller's object was modified")
	}
}

func TestPodSpecAsInputAndBack(t *testing.T) {
	for seed := range int64(10) {
		var want corev1.PodSpec
		newFiller(seed).Fill(&want)
		mocks.Run(t, func(ctx *pulumi.Context) error {
			secret := pulumi.ToSecret(true).ApplyT(func(bool) any { return want })
			pod, err := lazycorev1.NewPod(ctx, "pod", &lazycorev1.PodArgs{Spec: native.Input[lazycorev1.PodSpecOutput](secret)})
			if err != nil {
				return err
			}
			got, err := mocks.Await(native.DecodeOutput[corev1.PodSpec](pod.Spec))
			if err == nil && (!got.Secret || !equality.Semantic.DeepEqual(got.Value, want)) {
				t.Errorf("seed %d: secret is %v, and the difference:\n%s", seed, got.Secret, diff.Diff(want, got.Value))
			}
			return err
		})
	}
}
