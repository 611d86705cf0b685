package provider

import (
	"context"
	"fmt"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/cmdutil"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
	"github.com/lazyk8s/lazyk8s/internal/sim/engine"
	"github.com/lazyk8s/lazyk8s/internal/sim/expand"
	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// kustomizationObjects returns the objects of a kustomize/v2 Directory.
func (k *Kubernetes) kustomizationObjects(ctx context.Context, component *engine.Resource) ([]Object, error) {
	if err := requireKnown(component, "directory"); err != nil {
		return nil, err
	}
	directory := value.Text(component.Inputs, "directory")
	if yaml, ok := k.opts.Charts.SuppliedKustomizations[directory]; ok {
		return k.readYAML(ctx, yaml)
	}
	response, err := k.buildKustomization(ctx, expand.Kustomization{Directory: directory, Plugins: true})
	if err != nil {
		return nil, err
	}
	return checkedObjects(documentsOf(response.Objects))
}

// kustomizeDirectory answers the function that a kustomize Directory calls.
func (k *Kubernetes) kustomizeDirectory(ctx context.Context, call engine.Call) (map[string]any, error) {
	directory := value.Text(call.Args, "directory")
	if yaml, ok := k.opts.Charts.SuppliedKustomizations[directory]; ok {
		objects, err := k.readYAML(ctx, yaml)
		return k.functionResult(objects, ""), err
	}
	plugins := k.opts.UseEnvironment && cmdutil.IsTruthy(os.Getenv("PULUMI_K8S_KUSTOMIZE_HELM"))
	response, err := k.buildKustomization(ctx, expand.Kustomization{Directory: directory, Legacy: true, Plugins: plugins})
	if response.Error != "" {
		return nil, engine.PrivateError(response.Error) // the program adds the component's name, which the call lacks
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", kustomizationLabel(directory), err)
	}
	if manifest.IsURL(directory) {
		for i := range response.Objects {
			response.Objects[i].Source = redact.URL(directory) // and not the clone, which is gone
		}
	}
	return k.functionResult(k.typedObjects(kustomizationLabel(directory), response.Objects), ""), nil
}

func (k *Kubernetes) buildKustomization(ctx context.Context, kustomization expand.Kustomization) (expand.Response, error) {
	return k.expand(ctx, kustomizationLabel(kustomization.Directory), expand.Request{Kustomization: &kustomization})
}

func kustomizationLabel(directory string) string {
	return fmt.Sprintf("kustomization %q", redact.URL(directory))
}
