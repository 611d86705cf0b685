# What a cluster fills in where an object leaves it out, by kind and group. dev/e2e holds it to a real API server.
#
#   key: value          the value, or for a map each of its own fields, is set unless the object has one
#   key?: map           the same, but only inside a map that the object has
#   key[]: map          the same, inside each item of a list
#   key if a=REGEXP:    only if the field a beside it matches; these come last, in alphabetical order
#   $text $ip $time $number   a stand-in, for what differs from one cluster to the next
#   =a                  the value of the field a beside it

every kind:
  metadata: {name: $text, uid: $text, resourceVersion: $text, creationTimestamp: $time, generation: $number}

parts:
  - &probe {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3, "grpc?": {service: ""}, "httpGet?": &httpGet {path: /, scheme: HTTP}}
  - &fieldRef {"fieldRef?": {apiVersion: v1}, "resourceFieldRef?": {divisor: "0"}}
  - &container
    'imagePullPolicy if image=[^@]*:latest(@.*)?|([^@]*/)?[^:@/]*': Always
    'imagePullPolicy if name=.*': IfNotPresent
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    resources: {}
    ports[]: {protocol: TCP}
    env[]: {"valueFrom?": *fieldRef}
    livenessProbe?: *probe
    readinessProbe?: *probe
    startupProbe?: *probe
    lifecycle?: {"postStart?": {"httpGet?": *httpGet}, "preStop?": {"httpGet?": *httpGet}}
  - &podSpec
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    dnsPolicy: ClusterFirst
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: =serviceAccountName
    containers[]: *container
    initContainers[]: *container
    volumes[]:
      configMap?: {defaultMode: 420}
      secret?: {defaultMode: 420}
      hostPath?: {type: ""}
      downwardAPI?: {defaultMode: 420, "items[]": *fieldRef}
      projected?: {defaultMode: 420, "sources[]": {"serviceAccountToken?": {expirationSeconds: 3600}, "downwardAPI?": {"items[]": *fieldRef}}}
      ephemeral?: {"volumeClaimTemplate?": {metadata: {}, spec: {volumeMode: Filesystem}}}
  - &template {metadata: {}, spec: *podSpec}
  - &service {"service?": {port: 443}}
  - &webhook
    failurePolicy: Fail
    matchPolicy: Equivalent
    timeoutSeconds: 10
    namespaceSelector: {}
    objectSelector: {}
    clientConfig?: *service
    rules[]: {scope: "*"}
  - &binding
    roleRef?: {apiGroup: rbac.authorization.k8s.io}
    subjects[]: {"apiGroup if kind=User|Group": rbac.authorization.k8s.io}
  - &match {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, "resourceRules[]": {scope: "*"}, "excludeResourceRules[]": {scope: "*"}}

Namespace:
  metadata: {labels: {kubernetes.io/metadata.name: $name}}
  spec: {finalizers: [kubernetes]}
Secret: {type: Opaque}
Service:
  spec:
    type: ClusterIP
    sessionAffinity: None
    sessionAffinityConfig if sessionAffinity=ClientIP: {clientIP: {timeoutSeconds: 10800}}
    ports[]: {protocol: TCP, targetPort: =port}
    ports[] if type=NodePort|LoadBalancer: {nodePort: $number}
    externalTrafficPolicy if type=NodePort|LoadBalancer: Cluster
    allocateLoadBalancerNodePorts if type=LoadBalancer: true
    healthCheckNodePort if externalTrafficPolicy=Local: $number
    clusterIP if type=ClusterIP|NodePort|LoadBalancer: $ip
    clusterIPs if type=ClusterIP|NodePort|LoadBalancer: [=clusterIP]
    ipFamilies if type=ClusterIP|NodePort|LoadBalancer: [$text]
    ipFamilyPolicy if type=ClusterIP|NodePort|LoadBalancer: $text
    internalTrafficPolicy if type=ClusterIP|NodePort|LoadBalancer: Cluster
Endpoints: {"subsets[]": {"ports[]": {protocol: TCP}}}
EndpointSlice.discovery.k8s.io: {"ports[]": {name: "", protocol: TCP}, "endpoints[]": {conditions: {}}}
Pod:
  spec:
    <<: *podSpec
    nodeName: $text
    serviceAccountName: default
    enableServiceLinks: true
    priority: $number
    preemptionPolicy: $text
    tolerations: [{key: $text}]
    containers[]: {<<: *container, resources: {requests: =limits}}
PodTemplate: {template: *template}
PersistentVolumeClaim:
  metadata: {finalizers: [kubernetes.io/pvc-protection]}
  spec: {volumeMode: Filesystem, volumeName: $text, storageClassName: $text}
PersistentVolume:
  metadata: {finalizers: [kubernetes.io/pv-protection]}
  spec: {volumeMode: Filesystem, persistentVolumeReclaimPolicy: Retain, "hostPath?": {type: ""}}
LimitRange:
  spec: {"limits[]": {"default if type=Container": =max, "defaultRequest if type=Container": =default}}
ReplicaSet.apps: {spec: {replicas: 1, template: *template}}
Deployment.apps:
  spec:
    replicas: 1
    revisionHistoryLimit: 10
    progressDeadlineSeconds: 600
    strategy: {type: RollingUpdate, rollingUpdate if type=RollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    template: *template
StatefulSet.apps:
  spec:
    replicas: 1
    revisionHistoryLimit: 10
    podManagementPolicy: OrderedReady
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
    updateStrategy: {type: RollingUpdate, rollingUpdate if type=RollingUpdate: {partition: 0}}
    volumeClaimTemplates[]: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeMode: Filesystem}, status: {phase: Pending}}
    template: *template
DaemonSet.apps:
  metadata: {annotations: {deprecated.daemonset.template.generation: $text}}
  spec:
    revisionHistoryLimit: 10
    updateStrategy: {type: RollingUpdate, rollingUpdate if type=RollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
    template: *template
Job.batch:
  metadata: {labels if labels=<nil>: &jobLabels {batch.kubernetes.io/controller-uid: $text, controller-uid: $text, batch.kubernetes.io/job-name: $name, job-name: $name}}
  spec:
    completions if parallelism=<nil>: 1
    parallelism if parallelism=<nil>: 1
    backoffLimit: 6
    completionMode: NonIndexed
    suspend: false
    manualSelector: false
    podReplacementPolicy: TerminatingOrFailed
    selector: {matchLabels: {batch.kubernetes.io/controller-uid: $text}}
    template: {metadata: {labels: *jobLabels}, spec: *podSpec}
CronJob.batch:
  spec:
    concurrencyPolicy: Allow
    suspend: false
    successfulJobsHistoryLimit: 3
    failedJobsHistoryLimit: 1
    jobTemplate: {metadata: {}, spec: {template: *template}}
HorizontalPodAutoscaler.autoscaling:
  spec: {minReplicas: 1, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]}
Ingress.networking.k8s.io: {spec: {ingressClassName: $text}}
NetworkPolicy.networking.k8s.io:
  spec:
    podSelector: {}
    policyTypes if egress=\[.+\]: [Ingress, Egress]
    policyTypes if podSelector=.*: [Ingress]
    ingress[]: {"ports[]": {protocol: TCP}}
    egress[]: {"ports[]": {protocol: TCP}}
RoleBinding.rbac.authorization.k8s.io: *binding
ClusterRoleBinding.rbac.authorization.k8s.io: *binding
StorageClass.storage.k8s.io: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
CSIDriver.storage.k8s.io:
  spec:
    attachRequired: true
    podInfoOnMount: false
    storageCapacity: false
    requiresRepublish: false
    seLinuxMount: false
    fsGroupPolicy: ReadWriteOnceWithFSType
    volumeLifecycleModes: [Persistent]
PriorityClass.scheduling.k8s.io: {preemptionPolicy: PreemptLowerPriority}
APIService.apiregistration.k8s.io: {spec: *service}
ValidatingWebhookConfiguration.admissionregistration.k8s.io: {"webhooks[]": *webhook}
MutatingWebhookConfiguration.admissionregistration.k8s.io: {"webhooks[]": {<<: *webhook, reinvocationPolicy: Never}}
ValidatingAdmissionPolicy.admissionregistration.k8s.io: {spec: {failurePolicy: Fail, "matchConstraints?": *match}}
ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io: {spec: {"matchResources?": *match}}
CustomResourceDefinition.apiextensions.k8s.io:
  spec: {conversion: {strategy: None}, names: {singular: $text, listKind: $text}}
