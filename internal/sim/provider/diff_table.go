package provider

import (
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sim/value"
)

// replacingFields holds, by "apiVersion kind", the fields for whose change the provider replaces an object.
// The provider's own table is not exported. dev/e2e compares this one with the plugin.
var replacingFields = func() map[string][]string {
	below := func(parent, fields string) (paths []string) {
		for field := range strings.FieldsSeq(fields) {
			paths = append(paths, parent+field)
		}
		return paths
	}
	const container = "args command env image imagePullPolicy lifecycle livenessProbe ports readinessProbe resources securityContext " +
		"stdin stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices volumeMounts workingDir"
	table := map[string][]string{}
	add := func(apiVersions, kinds string, fields ...[]string) {
		for apiVersion := range strings.FieldsSeq(apiVersions) {
			for kind := range strings.FieldsSeq(kinds) {
				table[apiVersion+" "+kind] = slices.Concat(fields...)
			}
		}
	}
	add("v1", "ConfigMap", below("", "data binaryData"))
	add("v1", "Secret", below("", "type data stringData"))
	add("v1", "Service", below("spec.", "clusterIP"))
	add("v1", "ResourceQuota", below("spec.", "scopes"))
	add("v1", "PersistentVolumeClaim", below("spec.", "accessModes selector storageClassName volumeName"))
	add("v1", "PersistentVolume", below("spec.", "awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker gcePersistentDisk "+
		"glusterfs hostPath iscsi local nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume"))
	add("v1", "Pod", below("spec.containers[*].", container), below("spec.initContainers[*].", container),
		below("spec.", "affinity automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks hostAliases hostIPC hostNetwork hostPID hostname "+
			"imagePullSecrets nodeName nodeSelector overhead preemptionPolicy priority priorityClassName readinessGates restartPolicy runtimeClassName "+
			"schedulerName securityContext serviceAccount serviceAccountName shareProcessNamespace subdomain terminationGracePeriodSeconds volumes"))
	add("apps/v1 apps/v1beta2", "DaemonSet Deployment", below("spec.", "selector"))
	add("apps/v1 apps/v1beta2 apps/v1beta1", "StatefulSet", below("spec.", "podManagementPolicy revisionHistoryLimit selector serviceName volumeClaimTemplates"))
	add("batch/v1 batch/v1beta1 batch/v2alpha1", "Job", below("spec.", "completions parallelism selector template"))
	add("policy/v1beta1", "PodDisruptionBudget", below("", "spec"))
	add("rbac.authorization.k8s.io/v1 rbac.authorization.k8s.io/v1beta1 rbac.authorization.k8s.io/v1alpha1", "ClusterRoleBinding RoleBinding", below("", "roleRef"))
	add("storage.k8s.io/v1", "StorageClass", below("", "parameters provisioner"))
	return table
}()

// ReplacingFields returns the paths of the fields for whose change the provider replaces an object with o.
func (k *Kubernetes) ReplacingFields(o Object) []string {
	identity, kind := []string{"metadata.name", "metadata.namespace"}, o.APIVersion+" "+o.Kind
	mutable := value.Reveal(o.Fields["immutable"]) != true
	switch {
	case o.Patch, kind == "v1 ConfigMap" && mutable && k.uses(o.Resource.Provider, mutableConfigMap):
		return identity
	case kind == "v1 Secret" && mutable && k.uses(o.Resource.Provider, mutableSecret):
		return append(identity, "type")
	}
	return append(identity, replacingFields[kind]...)
}
