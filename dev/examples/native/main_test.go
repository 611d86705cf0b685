package main

import (
	"testing"

	k8scorev1 "k8s.io/api/core/v1"

	"github.com/lazyk8s/lazyk8s/kubetest"
)

func TestProgram(t *testing.T) {
	stack := kubetest.Run(t, program, kubetest.Options{})
	var pod k8scorev1.Pod
	stack.Object("Pod", "", "worker").Decode(&pod)
	if pod.Spec.Volumes[0].EmptyDir == nil || pod.Spec.Containers[0].Resources.Limits.Memory().String() != "64Mi" {
		t.Errorf("the spec is %+v", pod.Spec)
	}
	if !stack.Object("Secret", "", "login").IsSecret("data") || stack.Exports["memoryBytes"] != float64(64<<20) {
		t.Errorf("the data is not secret, or the exports are wrong: %v", stack.Exports)
	}
}
