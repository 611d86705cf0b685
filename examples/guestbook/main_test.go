package main

import (
	"testing"

	appsv1 "github.com/lazyk8s/lazyk8s/apps/v1"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

func TestGuestbook(t *testing.T) {
	stack := kubetest.Run(t, guestbook, kubetest.Options{
		Config:  map[string]string{"replicas": "3"},
		Secrets: map[string]string{"password": "hunter2"},
		Cluster: "{apiVersion: v1, kind: Service, metadata: {name: frontend}, spec: {clusterIP: 10.0.0.7}}",
	})

	if frontend := kubetest.Get[appsv1.DeploymentType](stack, "", "frontend"); *frontend.Spec.Replicas != 3 {
		t.Errorf("the front end has %d replicas", *frontend.Spec.Replicas)
	}
	secret := stack.Object("Secret", "", "guestbook-secret")
	if !secret.IsSecret("stringData", "REDIS_PASSWORD") {
		t.Error("the password is not secret")
	}
	if !stack.Object("Deployment", "", "redis").Resource.DependsOn(secret.Resource) {
		t.Error("Redis does not wait for its password")
	}
	if ip := stack.Exports["frontendIP"]; ip != "10.0.0.7" {
		t.Errorf("frontendIP is %v", ip)
	}
	stack.Golden("testdata/guestbook.yaml")
}
