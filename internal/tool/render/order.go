package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/kinds"
	"github.com/lazyk8s/lazyk8s/internal/sim/monitor"
)

// A stage is a place in the order of applying. File names start with it, so the numbers must not change.
type stage int

const (
	stageNamespaces  stage = 10
	stageDefinitions stage = 20
	stageSupport     stage = 30 // what pods refer to or are admitted by
	stageBindings    stage = 40
	stageServices    stage = 50 // pods get variables only for Services older than them
	stageWorkloads   stage = 60
	stageCustom      stage = 70
	stageWebhooks    stage = 80 // they block requests until the pods behind them run
	stagePatches     stage = 90
)

func stageOf(o monitor.Object) stage {
	if o.Patch {
		return stagePatches
	}
	// A custom kind may share a built-in kind's name.
	if _, builtin := kinds.Builtin(o.Token()); !builtin {
		return stageCustom
	}
	switch o.Kind {
	case "Namespace":
		return stageNamespaces
	case "CustomResourceDefinition":
		return stageDefinitions
	case "RoleBinding", "ClusterRoleBinding", "PersistentVolumeClaim":
		return stageBindings
	case "Service":
		return stageServices
	case "Pod", "ReplicationController", "ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob",
		"HorizontalPodAutoscaler", "Ingress":
		return stageWorkloads
	case "APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return stageWebhooks
	case "Secret":
		if monitor.Reveal(o.Fields["type"]) == "kubernetes.io/service-account-token" {
			return stageBindings // it is deleted if its ServiceAccount does not exist yet
		}
	}
	return stageSupport
}

// sorted returns the objects in an order that depends only on what they are.
func sorted(objects []monitor.Object) []monitor.Object {
	return slices.SortedStableFunc(slices.Values(objects), func(a, b monitor.Object) int {
		return cmp.Or(
			cmp.Compare(stageOf(a), stageOf(b)),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Group(), b.Group()),
			cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Resource.URN, b.Resource.URN),
		)
	})
}

// duplicates reports the objects that kubectl would overwrite with a later one.
// Those of different providers are let be, as they may be meant for different clusters.
func duplicates(objects []monitor.Object) []error {
	type identity struct {
		provider                     *monitor.Resource
		group, kind, namespace, name string
	}
	first := map[identity]*monitor.Resource{}
	var errs []error
	for _, o := range objects {
		if o.Patch || o.Name == "" {
			continue
		}
		id := identity{o.Resource.Provider, o.Group(), o.Kind, kinds.Namespace(o.Namespace), o.Name}
		if other := first[id]; other != nil {
			errs = append(errs, fmt.Errorf("%s comes from both %s and %s; give each its own metadata.name", o, other.URN, o.Resource.URN))
		} else {
			first[id] = o.Resource
		}
	}
	return errs
}
