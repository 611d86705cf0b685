//go:build heavy

package kubetest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	helmv3 "github.com/lazyk8s/lazyk8s/helm/v3"
	"github.com/lazyk8s/lazyk8s/kubetest"
	"github.com/lazyk8s/lazyk8s/yaml"
)

// A checkLog keeps what Check reports from the real test.
type checkLog struct {
	testing.TB
	errors, logs string
}

func (l *checkLog) Errorf(format string, args ...any) { l.errors += fmt.Sprintf(format+"\n", args...) }
func (l *checkLog) Logf(format string, args ...any)   { l.logs += fmt.Sprintf(format+"\n", args...) }

func TestCheck(t *testing.T) {
	log := &checkLog{TB: t}
	stack := kubetest.Run(log, func(ctx *pulumi.Context) error {
		service, err := corev1.NewService(ctx, "web", &corev1.ServiceArgs{Spec: corev1.ServiceSpecArgs{
			Type:  pulumi.String("NodePort"),
			Ports: corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(70000), TargetPort: pulumi.Int(80), NodePort: pulumi.Int(80)}},
		}})
		if err != nil {
			return err
		}
		// The test's stand-in for an address must not be taken for a wrong address.
		_, err = corev1.NewService(ctx, "proxy", &corev1.ServiceArgs{Spec: corev1.ServiceSpecArgs{
			ExternalIPs: pulumi.StringArray{service.Spec.ClusterIP().Elem()},
			Ports:       corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(80)}},
		}})
		return err
	}, kubetest.Options{})

	stack.Check(kubetest.CheckOptions{})
	if !strings.HasPrefix(log.errors, "check_test.go:32: Service web: spec.ports[0].port: Invalid value: 70000") || strings.Count(log.errors, "\n") != 1 || !strings.Contains(log.logs, "node-port") {
		t.Errorf("errors:\n%slogs:\n%s", log.errors, log.logs)
	}
	if stack.Check(kubetest.CheckOptions{Strict: true}); !strings.Contains(log.errors, "node-port") {
		t.Errorf("a warning did not fail a strict check:\n%s", log.errors)
	}
}

func TestCheckDoesNotPassWhatItHasNotSeen(t *testing.T) {
	program := func(ctx *pulumi.Context) error {
		service, err := corev1.NewService(ctx, "web", &corev1.ServiceArgs{Spec: corev1.ServiceSpecArgs{Ports: corev1.ServicePortArray{corev1.ServicePortArgs{Port: pulumi.Int(80)}}}})
		if err != nil {
			return err
		}
		if _, err = helmv3.NewChart(ctx, "late", helmv3.ChartArgs{Path: pulumi.String("chart"), Values: pulumi.Map{"status": service.Status}}); err != nil {
			return err
		}
		_, err = yaml.NewConfigGroup(ctx, "toy", &yaml.ConfigGroupArgs{YAML: []string{"{apiVersion: example.com/v1, kind: Toy, metadata: {name: a}}"}})
		return err
	}
	if _, err := kubetest.Try(t, program, kubetest.Options{}); err == nil || !strings.Contains(err.Error(), "its objects are missing") {
		t.Errorf("a run with a chart missing gave %v", err)
	}
	log := &checkLog{TB: t}
	stack := kubetest.Run(log, program, kubetest.Options{AllowUnknown: true})
	if stack.Check(kubetest.CheckOptions{}); log.errors != "" || !strings.Contains(log.logs, "[gap: missing-objects]") {
		t.Errorf("errors:\n%slogs:\n%s", log.errors, log.logs)
	}
	if stack.Check(kubetest.CheckOptions{Strict: true}); !strings.Contains(log.errors, "Toy a: it is not checked") {
		t.Errorf("an object that was not checked did not fail a strict check:\n%s", log.errors)
	}
}
