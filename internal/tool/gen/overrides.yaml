# Facts that no source gives, merged over the imported model.

# Options that are newer than the schema.
- name: index
  config:
    alwaysRender: {type: bool}
    enablePatchForce: {type: bool}
    upsertExistingObjects: {type: bool}
  resources:
    Provider:
      inputs:
        alwaysRender: {type: bool}
        enablePatchForce: {type: bool, env: PULUMI_K8S_ENABLE_PATCH_FORCE}
        upsertExistingObjects: {type: bool, env: PULUMI_K8S_UPSERT_EXISTING_OBJECTS}
- name: helm.sh/v3
  package: helm
  resources:
    Release:
      inputs: {takeOwnership: {type: bool}}
      outputs: {takeOwnership: {type: bool}}
- {name: helm.sh/v4, resources: {Chart: {inputs: {includeHooks: {type: bool}}}}}

# Kinds that k8s.io/api does not describe. Other versions of a kind take its scope.
- {name: apiextensions.k8s.io/v1, objects: {CustomResourceDefinition: {kind: {scope: Cluster}}}}
- {name: apiregistration.k8s.io/v1, objects: {APIService: {kind: {scope: Cluster}}}}
- {name: auditregistration.k8s.io/v1alpha1, objects: {AuditSink: {kind: {scope: Cluster}}}}
- {name: core/v1, objects: {Binding: {kind: {scope: Namespaced}}}}
- {name: meta/v1, objects: {Status: {kind: {scope: Cluster}}}}
- {name: networking.k8s.io/v1alpha1, objects: {ClusterCIDR: {kind: {scope: Cluster}}}}
- {name: policy/v1beta1, objects: {PodSecurityPolicy: {kind: {scope: Cluster}}}}
- {name: resource.k8s.io/v1alpha1, objects: {PodScheduling: {kind: {scope: Namespaced}}}}
- name: resource.k8s.io/v1alpha2
  objects:
    PodSchedulingContext: {kind: {scope: Namespaced}}
    ResourceClaimParameters: {kind: {scope: Namespaced}}
    ResourceClass: {kind: {scope: Cluster}}
    ResourceClassParameters: {kind: {scope: Namespaced}}
- {name: settings.k8s.io/v1alpha1, objects: {PodPreset: {kind: {scope: Namespaced}}}}

# Fields that are newer than the schema, in a group outside k8s.io/api.
- name: apiextensions.k8s.io/v1
  objects:
    CustomResourceDefinitionCondition: {fields: {observedGeneration: {type: int}}}
    CustomResourceDefinitionStatus: {fields: {observedGeneration: {type: int}}}

# Where provider 4.34.2 and the sources disagree, programs depend on the provider's view.
- name: admissionregistration.k8s.io/v1alpha1
  objects:
    MutatingAdmissionPolicySpec:
      fields: {matchConditions: {type: '[]admissionregistration.k8s.io/v1alpha1:MatchCondition'}}
- {name: kustomize/v2, resources: {Directory: {outputs: {resources: {type: '[]any'}}}}}
- {name: core/v1, notResources: [ComponentStatus, ComponentStatusList]}
- {name: rbac.authorization.k8s.io/v1alpha1, objects: {RoleRef: {fields: {apiGroup: {type: string, required: true}}}}}
- name: resource.k8s.io/v1alpha3
  notResources: [ResourceSliceList]
  without: [
    AllocatedDeviceStatus, Counter, CounterSet, DeviceCounterConsumption, DeviceSubRequest, DeviceToleration, NetworkDeviceData,
    BasicDevice.allNodes, BasicDevice.consumesCounters, BasicDevice.nodeName, BasicDevice.nodeSelector, BasicDevice.taints,
    DeviceRequest.firstAvailable, DeviceRequest.tolerations,
    DeviceRequestAllocationResult.adminAccess, DeviceRequestAllocationResult.tolerations,
    DeviceTaintSelector.deviceClassName, DeviceTaintSelector.selectors, ResourceClaimStatus.devices,
    ResourceSliceList.metadata, ResourceSliceSpec.perDeviceNodeSelection, ResourceSliceSpec.sharedCounters]
  objects:
    BasicDevice: {fields: {capacity: {type: 'map[string]string', quantity: true}}}
    DeviceRequest: {fields: {deviceClassName: {type: string, required: true}}}

# Types without fields, which no other type uses. The official SDK declares them.
- {name: meta/v1, objects: {FieldsV1: {}, MicroTime: {}, Patch: {}, Time: {}}}
- name: apiextensions.k8s.io/v1
  objects: &opaque
    CustomResourceSubresourceStatus: {}
    JSON: {}
    JSONSchemaPropsOrArray: {}
    JSONSchemaPropsOrBool: {}
    JSONSchemaPropsOrStringArray: {}
- {name: apiextensions.k8s.io/v1beta1, objects: *opaque}
