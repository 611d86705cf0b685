package untyped

import "strings"

// IsQuantity reports whether a field of a built-in type holds a quantity, or a map or array of them.
// The SDK's types make these strings, as the provider's schema does, so only this list can tell.
// A test compares it with k8s.io/api.
func IsQuantity(typeName, field string) bool {
	return strings.Contains(quantityFields, " "+strings.TrimSuffix(typeName, "Patch")+"."+field+" ")
}

const quantityFields = " " +
	"BasicDevice.capacity CSIStorageCapacity.capacity CSIStorageCapacity.maximumVolumeSize CapacityRequestPolicy.default " +
	"CapacityRequestPolicy.validValues CapacityRequestPolicyRange.max CapacityRequestPolicyRange.min " +
	"CapacityRequestPolicyRange.step CapacityRequirements.requests ContainerResourceMetricSource.targetAverageValue " +
	"ContainerResourceMetricStatus.currentAverageValue ContainerStatus.allocatedResources Counter.value CounterRequirement.value " +
	"CounterSetConsumption.counters DeviceCapacity.value DeviceRequestAllocationResult.consumedCapacity " +
	"EmptyDirVolumeSource.sizeLimit ExternalMetricSource.targetAverageValue ExternalMetricSource.targetValue " +
	"ExternalMetricStatus.currentAverageValue ExternalMetricStatus.currentValue ExtraNodeAllocatableResource.limits " +
	"ExtraNodeAllocatableResource.requests HPAScalingRules.tolerance LimitRangeItem.default LimitRangeItem.defaultRequest " +
	"LimitRangeItem.max LimitRangeItem.maxLimitRequestRatio LimitRangeItem.min MetricTarget.averageValue MetricTarget.value " +
	"MetricValueStatus.averageValue MetricValueStatus.value NodeAllocatableMappedResources.quantity " +
	"NodeAllocatableMapping.capacityMultiplier NodeAllocatableMapping.deviceMultiplier NodeAllocatableOverhead.perContainer " +
	"NodeAllocatableOverhead.perPod NodeAllocatableOverheadResources.perContainer NodeAllocatableOverheadResources.perPod " +
	"NodeAllocatableResourceClaimStatus.resources NodeAllocatableResourceMapping.allocationMultiplier NodeStatus.allocatable " +
	"NodeStatus.capacity ObjectMetricSource.averageValue ObjectMetricSource.targetValue ObjectMetricStatus.averageValue " +
	"ObjectMetricStatus.currentValue Overhead.podFixed PersistentVolumeClaimStatus.allocatedResources " +
	"PersistentVolumeClaimStatus.capacity PersistentVolumeSpec.capacity PodSpec.overhead PodStatus.allocatedResources " +
	"PodsMetricSource.targetAverageValue PodsMetricStatus.currentAverageValue ResourceFieldSelector.divisor " +
	"ResourceMetricSource.targetAverageValue ResourceMetricStatus.currentAverageValue ResourceQuotaSpec.hard " +
	"ResourceQuotaStatus.hard ResourceQuotaStatus.used ResourceRequirements.limits ResourceRequirements.requests " +
	"ShareableCapacityStatus.available ShareableCapacityStatus.consumed ShareableCapacityStatus.total " +
	"VolumeResourceRequirements.limits VolumeResourceRequirements.requests "
