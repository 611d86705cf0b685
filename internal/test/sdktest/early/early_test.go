package early

import (
	"reflect"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	corev1 "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/internal/test/mocks"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

func TestApplyTBeforeAnyConstructor(t *testing.T) {
	in := pulumi.Int(80).ToIntOutput()
	plain := func(n int) corev1.ContainerPort { return corev1.ContainerPort{ContainerPort: n} }
	args := func(n int) corev1.ContainerPortArgs { return corev1.ContainerPortArgs{ContainerPort: pulumi.Int(n)} }

	for name, port := range map[string]pulumi.Output{
		"plain":     in.ApplyT(plain).(corev1.ContainerPortOutput).ContainerPort(),
		"Args":      in.ApplyT(args).(corev1.ContainerPortOutput).ContainerPort(),
		"interface": in.ApplyT(func(n int) corev1.ContainerPortInput { return args(n) }).(corev1.ContainerPortOutput).ContainerPort(),
		"ToOutput":  pulumi.ToOutput(args(80)).(corev1.ContainerPortOutput).ContainerPort(),
		"slice": in.ApplyT(func(n int) []corev1.ContainerPort { return []corev1.ContainerPort{plain(n)} }).(corev1.ContainerPortArrayOutput).
			Index(pulumi.Int(0)).ContainerPort(),
		"pointer": in.ApplyT(func(n int) *corev1.TCPSocketAction { return &corev1.TCPSocketAction{Port: n} }).(corev1.TCPSocketActionPtrOutput).
			Port().AsIntOutput(),
	} {
		if got, err := mocks.Await(port); err != nil || !reflect.DeepEqual(got.Value, 80) {
			t.Errorf("%s: got %v and %v, want 80", name, got.Value, err)
		}
	}
	if loaded := kubernetes.Loaded(); len(loaded) != 0 {
		t.Errorf("ApplyT loaded %v", loaded)
	}
}
