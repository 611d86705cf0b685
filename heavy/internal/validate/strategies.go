package validate

import (
	"context"
	"errors"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsinstall "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kube-aggregator/pkg/apis/apiregistration"
	apiregistrationinstall "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/admissionregistration"
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install"
	"k8s.io/kubernetes/pkg/apis/apiserverinternal"
	_ "k8s.io/kubernetes/pkg/apis/apiserverinternal/install"
	"k8s.io/kubernetes/pkg/apis/apps"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	"k8s.io/kubernetes/pkg/apis/batch"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	certificatesapi "k8s.io/kubernetes/pkg/apis/certificates"
	_ "k8s.io/kubernetes/pkg/apis/certificates/install"
	"k8s.io/kubernetes/pkg/apis/coordination"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	"k8s.io/kubernetes/pkg/apis/core"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	"k8s.io/kubernetes/pkg/apis/discovery"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/events/install"
	_ "k8s.io/kubernetes/pkg/apis/extensions/install"
	"k8s.io/kubernetes/pkg/apis/flowcontrol"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	"k8s.io/kubernetes/pkg/apis/lifecycle"
	_ "k8s.io/kubernetes/pkg/apis/lifecycle/install"
	"k8s.io/kubernetes/pkg/apis/networking"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	nodeapi "k8s.io/kubernetes/pkg/apis/node"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	"k8s.io/kubernetes/pkg/apis/policy"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	"k8s.io/kubernetes/pkg/apis/rbac"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	"k8s.io/kubernetes/pkg/apis/resource"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	"k8s.io/kubernetes/pkg/apis/scheduling"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	"k8s.io/kubernetes/pkg/apis/storage"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
	storagemigrationapi "k8s.io/kubernetes/pkg/apis/storagemigration"
	_ "k8s.io/kubernetes/pkg/apis/storagemigration/install"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apiserverinternal/storageversion"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/certificates"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/certificates/podcertificaterequest"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/coordination/leasecandidate"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/event"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/lifecycle/eviction"
	"k8s.io/kubernetes/pkg/registry/lifecycle/evictionrequest"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/ipaddress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/devicetaintrule"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/resource/resourcepoolstatusrequest"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/compositepodgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/podgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/scheduling/workload"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csinode"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattachment"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
	"k8s.io/kubernetes/pkg/registry/storagemigration/storagemigration"
	"k8s.io/utils/clock"
)

// schemeOf returns the scheme that has a group. Two groups belong to servers of their own within kube-apiserver.
func schemeOf(group string) *runtime.Scheme {
	if group == apiextensions.GroupName || group == apiregistration.GroupName {
		return extensionScheme()
	}
	return legacyscheme.Scheme
}

var extensionScheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	apiextensionsinstall.Install(scheme)
	apiregistrationinstall.Install(scheme)
	return scheme
})

// strategyOf returns the strategy that the server creates and updates an object with, or nil if it stores no such kind.
// With no authorizer, a strategy takes the user to have every permission.
func strategyOf(obj runtime.Object) rest.RESTCreateUpdateStrategy {
	switch obj.(type) {
	case *apiextensions.CustomResourceDefinition:
		return customresourcedefinition.NewStrategy(extensionScheme())
	case *apiregistration.APIService:
		return apiservice.NewStrategy(extensionScheme())
	case *admissionregistration.MutatingAdmissionPolicy:
		return mutatingadmissionpolicy.NewStrategy(nil, noResolver)
	case *admissionregistration.MutatingAdmissionPolicyBinding:
		return mutatingadmissionpolicybinding.NewStrategy(nil, nil, noResolver)
	case *admissionregistration.MutatingWebhookConfiguration:
		return mutatingwebhookconfiguration.Strategy
	case *admissionregistration.ValidatingAdmissionPolicy:
		return validatingadmissionpolicy.NewStrategy(nil, noResolver)
	case *admissionregistration.ValidatingAdmissionPolicyBinding:
		return validatingadmissionpolicybinding.NewStrategy(nil, nil, noResolver)
	case *admissionregistration.ValidatingWebhookConfiguration:
		return validatingwebhookconfiguration.Strategy
	case *apiserverinternal.StorageVersion:
		return storageversion.Strategy
	case *apps.ControllerRevision:
		return controllerrevision.Strategy
	case *apps.DaemonSet:
		return daemonset.Strategy
	case *apps.Deployment:
		return deployment.Strategy
	case *apps.ReplicaSet:
		return replicaset.Strategy
	case *apps.StatefulSet:
		return statefulset.Strategy
	case *autoscaling.HorizontalPodAutoscaler:
		return horizontalpodautoscaler.Strategy
	case *batch.CronJob:
		return cronjob.Strategy
	case *batch.Job:
		return job.Strategy
	case *certificatesapi.CertificateSigningRequest:
		return certificates.Strategy
	case *certificatesapi.ClusterTrustBundle:
		return clustertrustbundle.Strategy
	case *certificatesapi.PodCertificateRequest:
		return podcertificaterequest.NewStrategy()
	case *coordination.Lease:
		return lease.Strategy
	case *coordination.LeaseCandidate:
		return leasecandidate.Strategy
	case *core.ConfigMap:
		return configmap.Strategy
	case *core.Endpoints:
		return endpoint.Strategy
	case *core.Event:
		return event.Strategy
	case *core.LimitRange:
		return limitrange.Strategy
	case *core.Namespace:
		return namespace.Strategy
	case *core.Node:
		return node.Strategy
	case *core.PersistentVolume:
		return persistentvolume.Strategy
	case *core.PersistentVolumeClaim:
		return persistentvolumeclaim.Strategy
	case *core.Pod:
		return pod.Strategy
	case *core.PodTemplate:
		return podtemplate.Strategy
	case *core.ReplicationController:
		return replicationcontroller.Strategy
	case *core.ResourceQuota:
		return resourcequota.Strategy
	case *core.Secret:
		return secret.Strategy
	case *core.Service:
		return service.Strategy
	case *core.ServiceAccount:
		return serviceaccount.Strategy
	case *discovery.EndpointSlice:
		return endpointslice.Strategy
	case *flowcontrol.FlowSchema:
		return flowschema.Strategy
	case *flowcontrol.PriorityLevelConfiguration:
		return prioritylevelconfiguration.Strategy
	case *lifecycle.Eviction:
		return eviction.NewStrategy(clock.RealClock{})
	case *lifecycle.EvictionRequest:
		return evictionrequest.NewStrategy()
	case *networking.Ingress:
		return ingress.Strategy
	case *networking.IngressClass:
		return ingressclass.Strategy
	case *networking.IPAddress:
		return ipaddress.Strategy
	case *networking.NetworkPolicy:
		return networkpolicy.Strategy
	case *networking.ServiceCIDR:
		return servicecidr.Strategy
	case *nodeapi.RuntimeClass:
		return runtimeclass.Strategy
	case *policy.PodDisruptionBudget:
		return poddisruptionbudget.Strategy
	case *rbac.ClusterRole:
		return clusterrole.Strategy
	case *rbac.ClusterRoleBinding:
		return clusterrolebinding.Strategy
	case *rbac.Role:
		return role.Strategy
	case *rbac.RoleBinding:
		return rolebinding.Strategy
	case *resource.DeviceClass:
		return deviceclass.Strategy
	case *resource.DeviceTaintRule:
		return devicetaintrule.Strategy
	case *resource.ResourceClaim:
		return resourceclaim.NewStrategy(adminNamespaces{}, nil)
	case *resource.ResourceClaimTemplate:
		return resourceclaimtemplate.NewStrategy(adminNamespaces{})
	case *resource.ResourcePoolStatusRequest:
		return resourcepoolstatusrequest.Strategy
	case *resource.ResourceSlice:
		return resourceslice.Strategy
	case *scheduling.CompositePodGroup:
		return compositepodgroup.NewStrategy()
	case *scheduling.PodGroup:
		return podgroup.NewStrategy()
	case *scheduling.PriorityClass:
		return priorityclass.Strategy
	case *scheduling.Workload:
		return workload.Strategy
	case *storage.CSIDriver:
		return csidriver.Strategy
	case *storage.CSINode:
		return csinode.Strategy
	case *storage.CSIStorageCapacity:
		return csistoragecapacity.Strategy
	case *storage.StorageClass:
		return storageclass.Strategy
	case *storage.VolumeAttachment:
		return volumeattachment.Strategy
	case *storage.VolumeAttributesClass:
		return volumeattributesclass.Strategy
	case *storagemigrationapi.StorageVersionMigration:
		return storagemigration.Strategy
	}
	return nil
}

// noResolver is needed only to authorize, but some strategies insist on having one.
var noResolver = resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
	return schema.GroupVersionResource{}, errors.ErrUnsupported
})

// adminNamespaces answers that every namespace allows admin access to devices, since only a cluster could say otherwise.
type adminNamespaces struct {
	corev1client.NamespaceInterface
}

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{resource.DRAAdminNamespaceLabelKey: "true"}}}, nil
}
