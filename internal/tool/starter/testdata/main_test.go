package main

import (
	"testing"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

func TestReplicasFollowTheSetting(t *testing.T) {
	stack := kubetest.Run(t, deploy, kubetest.Options{Config: map[string]string{"replicas": "3"}})

	web := kubetest.Get[appsv1.DeploymentType](stack, "", "web")
	if got := *web.Spec.Replicas; got != 3 {
		t.Errorf("web has %d replicas, want 3", got)
	}
}
