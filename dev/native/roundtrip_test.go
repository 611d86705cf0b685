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
	"github.com/lazyk8s/lazyk8s/internal/kinds"
	"github.com/lazyk8s/lazyk8s/internal/mocks"
	_ "github.com/lazyk8s/lazyk8s/kubernetes/all"
	"github.com/lazyk8s/lazyk8s/kubernetes/native"
)

func newFiller(seed int64) *randfill.Filler {
	return randfill.NewWithSeed(seed).NilChance(0).NumElements(1, 2).Funcs(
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

// state is native.Decode for a type that is known only at run time.
func state(t *testing.T, r pulumi.Resource, into runtime.Object) {
	t.Helper()
	result, err := mocks.Await(native.Decode[json.RawMessage](r))
	if err == nil {
		err = json.Unmarshal(result.Value.(json.RawMessage), into)
	}
	if err != nil {
		t.Errorf("%T: %v", into, err)
	}
}

func TestEveryKindMakesTheRoundTrip(t *testing.T) {
	types := scheme.Scheme.AllKnownTypes()
	all := slices.SortedFunc(maps.Keys(types), func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) })
	var tested, refused []string
	mocks.Run(t, func(ctx *pulumi.Context) error {
		for i, gvk := range all {
			if _, isObject := reflect.New(types[gvk]).Interface().(metav1.Object); !isObject {
				continue
			}
			token := kinds.Token(gvk.GroupVersion().String(), gvk.Kind)
			for seed := range 3 {
				want, got := reflect.New(types[gvk]).Interface().(runtime.Object), reflect.New(types[gvk]).Interface().(runtime.Object)
				newFiller(int64(i*3 + seed)).Fill(want)
				want.GetObjectKind().SetGroupVersionKind(gvk)
				r, err := native.NewResource(ctx, fmt.Sprint(seed), want, nil)
				if err != nil && kinds.CheckKnown(token) != nil {
					refused = append(refused, gvk.Kind)
					break
				} else if err != nil {
					return err
				}
				if state(t, r, got); !equality.Semantic.DeepEqual(got, want) {
					t.Errorf("%s changed:\n%s", token, diff.Diff(want, got))
					break
				}
				tested = append(tested, token)
			}
		}
		return nil
	})
	slices.Sort(refused)
	t.Logf("%d kinds made the round trip; refused as no resources: %v", len(slices.Compact(tested)), slices.Compact(refused))
	if len(tested) < 3*140 {
		t.Errorf("only %d objects were tested", len(tested))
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
