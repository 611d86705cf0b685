package main

import (
	"testing"

	stablev1 "github.com/lazyk8s/lazyk8s/examples/crds/types/stable.example.com/v1"
	"github.com/lazyk8s/lazyk8s/kubetest"
)

func TestBackup(t *testing.T) {
	stack := kubetest.Run(t, program, kubetest.Options{Cluster: `
apiVersion: stable.example.com/v1
kind: CronTab
metadata: {name: backup}
status: {lastRun: yesterday}
`})
	if got := kubetest.Get[stablev1.CronTabType](stack, "", "backup").Spec.Schedule; got != "0 3 * * *" {
		t.Errorf("the schedule is %q", got)
	}
	crd := stack.Object("CustomResourceDefinition", "", "crontabs.stable.example.com")
	if !stack.Object("CronTab", "", "backup").Resource.DependsOn(crd.Resource) {
		t.Error("the object does not wait for its CRD")
	}
	if got := stack.Exports["lastRun"]; got != "yesterday" {
		t.Errorf("lastRun is %v", got)
	}
}
