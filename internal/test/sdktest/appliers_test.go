package sdktest

import (
	"errors"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/kubernetes"
	"github.com/lazyk8s/lazyk8s/kubernetes/native"
	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/kustomize"
	"github.com/lazyk8s/lazyk8s/yaml"
	yamlv2 "github.com/lazyk8s/lazyk8s/yaml/v2"
)

// serviceIn gives each component an object of its own, since two resources may not own one.
func serviceIn(namespace string) string {
	return `{apiVersion: v1, kind: Service, metadata: {name: web, namespace: ` + namespace + `}, spec: {ports: [{port: 80, targetPort: http}]}}`
}

// outputSources holds one of each kind of output that the SDK derives from a resource.
type outputSources struct {
	service   *corev1.Service
	group     *yaml.ConfigGroup
	groupV2   *yamlv2.ConfigGroup
	chart     *helmv3.Chart
	directory *kustomize.Directory
}

func (s *outputSources) register(ctx *pulumi.Context) error {
	var errs [5]error
	s.service, errs[0] = corev1.GetService(ctx, "read", pulumi.ID("web"), nil)
	s.group, errs[1] = yaml.NewConfigGroup(ctx, "v1", &yaml.ConfigGroupArgs{YAML: []string{serviceIn("v1")}})
	s.groupV2, errs[2] = yamlv2.NewConfigGroup(ctx, "v2", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(serviceIn("v2"))})
	s.chart, errs[3] = helmv3.NewChart(ctx, "chart", helmv3.ChartArgs{Path: pulumi.String("chart")})
	s.directory, errs[4] = kustomize.NewDirectory(ctx, "directory", kustomize.DirectoryArgs{Directory: pulumi.String("base")})
	return errors.Join(errs[:]...)
}

// Pulumi waits only for the appliers of outputs that are tied to the program's context.
// A resource that any other applier makes can go missing, and is then deleted.
func TestProgramsWaitForAppliers(t *testing.T) {
	type sources = outputSources
	port := func(s sources) corev1.ServicePortOutput { return s.service.Spec.Ports().Index(pulumi.Int(0)) }
	lookup := func(c kubernetes.Component, namespace string) corev1.ServiceOutput {
		return kubernetes.Lookup[corev1.ServiceOutput](c, namespace, "web")
	}
	for name, pick := range map[string]func(sources) pulumi.Output{
		"Index":            func(s sources) pulumi.Output { return port(s) },
		"Pointer and Elem": func(s sources) pulumi.Output { return s.service.Spec.ToServiceSpecPtrOutput().Elem() },
		"AsStringOutput":   func(s sources) pulumi.Output { return port(s).TargetPort().AsStringOutput() },
		"Args": func(s sources) pulumi.Output {
			return corev1.ServicePortArgs{Port: port(s).Port()}.ToServicePortOutput()
		},
		"Lookup in yaml":      func(s sources) pulumi.Output { return lookup(s.group, "v1") },
		"Lookup in yaml/v2":   func(s sources) pulumi.Output { return lookup(s.groupV2, "v2") },
		"Lookup in a chart":   func(s sources) pulumi.Output { return lookup(s.chart, "chart") },
		"yaml/v2 Resources":   func(s sources) pulumi.Output { return s.groupV2.Resources },
		"Chart Ready":         func(s sources) pulumi.Output { return s.chart.Ready },
		"Chart GetResource":   func(s sources) pulumi.Output { return s.chart.GetResource("v1/Service", "web", "chart") },
		"Directory Resources": func(s sources) pulumi.Output { return s.directory.Resources },
		"native.Input":        func(s sources) pulumi.Output { return native.Input[corev1.ServicePortOutput](port(s)) },
		"native.Decode":       func(s sources) pulumi.Output { return native.Decode[corev1.ServiceType](s.service) },
		"native.DecodeOutput": func(s sources) pulumi.Output { return native.DecodeOutput[corev1.ServicePort](port(s)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stack := kubetest.Run(t, func(ctx *pulumi.Context) error {
				var s sources
				if err := s.register(ctx); err != nil {
					return err
				}
				pick(s).ApplyT(func(any) (bool, error) {
					time.Sleep(200 * time.Millisecond) // A program that does not wait is over by now.
					_, err := corev1.NewConfigMap(ctx, "late", nil)
					return true, err
				})
				return nil
			}, kubetest.Options{
				Cluster:        `{status: {}, ` + serviceIn("default")[1:],
				Charts:         map[string]string{"chart": serviceIn("chart")},
				Kustomizations: map[string]string{"base": serviceIn("base")},
			})
			stack.Object("ConfigMap", "", "late")
		})
	}
}
