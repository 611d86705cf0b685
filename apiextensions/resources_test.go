package apiextensions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/apiextensions"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

func ExampleNewCustomResource() {
	recorder := new(mocks.Recorder) // This stands in for pulumi.Run.
	err := recorder.Run(func(ctx *pulumi.Context) error {
		_, err := apiextensions.NewCustomResource(ctx, "backup", &apiextensions.CustomResourceArgs{
			ApiVersion:  pulumi.String("stable.example.com/v1"),
			Kind:        pulumi.String("CronTab"),
			OtherFields: kubernetes.UntypedArgs{"spec": map[string]any{"schedule": "@daily"}},
		})
		return err
	})
	fmt.Println(recorder.Resources[0].TypeToken, recorder.Resources[0].Inputs["spec"].Mappable(), err)
	// Output: kubernetes:stable.example.com/v1:CronTab map[schedule:@daily] <nil>
}

func TestTheKindMustBeKnown(t *testing.T) {
	v1, unknown := pulumi.String("example.com/v1"), pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" }).(pulumi.StringOutput)
	for want, args := range map[string]*apiextensions.CustomResourcePatchArgs{
		"missing required input ApiVersion": nil,
		"missing required input Kind":       {ApiVersion: v1, Kind: pulumi.String("")},
		"Kind must be known":                {ApiVersion: v1, Kind: unknown},
		"malformed type token":              {ApiVersion: v1, Kind: pulumi.String("a:b")},
	} {
		err := new(mocks.Recorder).Run(func(ctx *pulumi.Context) error {
			_, err := apiextensions.NewCustomResourcePatch(ctx, "patch", args)
			return err
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASecretIsMarkedHereToo(t *testing.T) {
	fields := kubernetes.UntypedArgs{"stringData": map[string]string{"password": "hunter2"}}
	recorder := mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := apiextensions.NewCustomResource(ctx, "login", &apiextensions.CustomResourceArgs{
			ApiVersion: pulumi.String("v1"), Kind: pulumi.String("Secret"), OtherFields: fields,
		})
		return err
	})
	if _, unmodified := fields["stringData"].(map[string]string); !unmodified || len(fields) != 1 || !recorder.Resources[0].Inputs["stringData"].IsSecret() {
		t.Errorf("the caller has %v, and the engine %v", fields, recorder.Resources[0].Inputs)
	}
}
