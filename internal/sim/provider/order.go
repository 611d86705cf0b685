package provider

import (
	"cmp"
	"slices"
)

// leadingKinds are registered before the others, in this order. The provider takes it from Kubernetes' cli-utils.
var leadingKinds = []string{
	"Namespace", "ResourceQuota", "StorageClass.storage.k8s.io", "CustomResourceDefinition.apiextensions.k8s.io",
	"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ServiceAccount", "PodSecurityPolicy.extensions", "PodSecurityPolicy.policy",
	"Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io",
	"RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
	"ConfigMap", "Secret", "Service", "LimitRange", "PriorityClass.scheduling.k8s.io",
	"Deployment.extensions", "Deployment.apps", "StatefulSet.apps", "CronJob.batch", "PodDisruptionBudget.policy",
}

const lastKind = "ValidatingWebhookConfiguration.admissionregistration.k8s.io"

func kindRank(o Object) int {
	kind := o.GroupKind().String()
	if i := slices.Index(leadingKinds, kind); i >= 0 {
		return i
	} else if kind == lastKind {
		return len(leadingKinds) + 1
	}
	return len(leadingKinds)
}

// registrationOrder returns the indexes of a remote component's objects in the order of its Resources output:
// first those that need no other, then those that need only these, and so on. Objects in a cycle come last.
func registrationOrder(objects []Object, needs [][]int) []int {
	order := make([]int, len(objects))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := objects[i], objects[j]
		return cmp.Or(kindRank(a)-kindRank(b), cmp.Compare(a.Group(), b.Group()), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	placed := make([]bool, len(objects))
	var sorted []int
	for {
		start := len(sorted)
		for _, i := range order {
			if !slices.ContainsFunc(needs[i], func(need int) bool { return !placed[need] }) {
				sorted = append(sorted, i)
			}
		}
		if len(sorted) == start {
			return append(sorted, order...)
		}
		for _, i := range sorted[start:] {
			placed[i] = true
		}
		order = slices.DeleteFunc(order, func(i int) bool { return placed[i] })
	}
}
