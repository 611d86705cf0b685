package native_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes/native"
	metav1 "github.com/lazyk8s/lazyk8s/meta/v1"
)

// A Widget is written as a controller-runtime project would write it.
type Widget struct {
	runtime.TypeMeta `json:",inline"`

	Spec struct {
		Size int64 `json:"size"`
	} `json:"spec"`
	Status struct {
		Ready bool `json:"ready"`
	} `json:"status"`
}

func (w *Widget) DeepCopyObject() runtime.Object {
	clone := *w
	return &clone
}

func Example() {
	widget := &Widget{TypeMeta: runtime.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}}
	widget.Spec.Size = 3

	recorder := new(mocks.Recorder) // This stands in for pulumi.Run.
	err := recorder.Run(func(ctx *pulumi.Context) error {
		resource, err := native.NewResource(ctx, "small", widget, nil)
		if err != nil {
			return err
		}
		native.Decode[Widget](resource).ApplyT(func(w Widget) error {
			_, err := fmt.Println(w.Kind, w.Spec.Size)
			return err
		})
		return nil
	})
	fmt.Println(recorder.Resources[0].Inputs.Mappable(), err)
	// Output:
	// Widget 3
	// map[apiVersion:example.com/v1 kind:Widget spec:map[size:3]] <nil>
}

func TestNewResourceRefuses(t *testing.T) {
	huge := &Widget{TypeMeta: runtime.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}}
	huge.Spec.Size = 1<<53 + 1
	for want, c := range map[string]struct {
		object runtime.Object
		scheme runtime.ObjectTyper
	}{
		"the object is nil":                  {(*Widget)(nil), nil},
		"set its TypeMeta, or pass a scheme": {new(Widget), nil},
		"so set its TypeMeta":                {new(Widget), runtime.NewScheme()},
		"spec.size is beyond 2^53":           {huge, nil},
	} {
		err := new(mocks.Recorder).Run(func(ctx *pulumi.Context) error {
			_, err := native.NewResource(ctx, "widget", c.object, c.scheme)
			return err
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMisfitsAreErrorsThatQuoteNoValue(t *testing.T) {
	for want, output := range map[string]pulumi.Output{
		"colour is an unknown field":    native.Input[metav1.ObjectMetaOutput](map[string]any{"colour": "hunter2"}),
		"generation must be an integer": native.Input[metav1.ObjectMetaPtrOutput](map[string]any{"generation": "hunter2"}),
		"needs a concrete output type":  native.Input[pulumi.Output]("hunter2"),
		"is not a valid time.Time":      native.DecodeOutput[time.Time](pulumi.ToSecret("hunter2")),
		"has no state to decode":        native.Decode[Widget](nil),
	} {
		if _, err := mocks.Await(output); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
