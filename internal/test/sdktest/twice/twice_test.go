package twice

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/impl"
	"github.com/lazyk8s/lazyk8s/yaml"
)

const token = "kubernetes:example.com/v1:Widget"

type widget struct{ pulumi.CustomResourceState }

// This is what two packages that were generated from one CRD do.
func init() {
	for _, resource := range []any{(*kubernetes.GenericResource)(nil), (*widget)(nil)} {
		impl.Register(&impl.Package{Module: "example.com/v1", Kinds: []impl.Kind{{Token: token, Resource: resource, Args: (*struct{})(nil)}}})
	}
}

func TestTwoPackagesWithOneTokenAreBothNamed(t *testing.T) {
	for name, program := range map[string]pulumi.RunFunc{
		"NewResource": func(ctx *pulumi.Context) error {
			_, err := kubernetes.NewResource(ctx, token, "small", nil)
			return err
		},
		"manifest": func(ctx *pulumi.Context) error {
			_, err := yaml.NewConfigGroup(ctx, "group", &yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: example.com/v1, kind: Widget, metadata: {name: small}}"}})
			return err
		},
	} {
		err := new(mocks.Recorder).Run(program)
		for _, want := range []string{"lazyk8s/kubernetes ", "sdktest/twice ", token} {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
	}
}
