# Objects that leave out as much as they can.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: defaults-inner}}
  - {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: YQ==}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
  - {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {a: b}}}
  - {apiVersion: v1, kind: Service, metadata: {name: node}, spec: {type: NodePort, sessionAffinity: ClientIP, ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: balancer}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: external}, spec: {type: ExternalName, externalName: example.com}}
  - {apiVersion: v1, kind: Endpoints, metadata: {name: a}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
  - {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80}]}
  - {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {serviceAccountName: a, containers: [{name: a, image: a, resources: {limits: {cpu: "1"}}}]}}
  - {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: &template {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: "a:1"}]}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - {apiVersion: v1, kind: PersistentVolume, metadata: {name: defaults}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: "1"}}]}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: "1"}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a}, spec: &workload {selector: {matchLabels: {a: b}}, template: *template}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: *workload}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {<<: *workload, serviceName: a, volumeClaimTemplates: [{metadata: {name: a}, spec: *claim}]}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate}, spec: {<<: *workload, strategy: {type: Recreate}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec:
          serviceAccountName: a
          initContainers:
            - {name: latest, image: "a:latest"}
            - {name: port, image: "example.com:5000/a"}
            - {name: digest, image: "a@sha256:0000000000000000000000000000000000000000000000000000000000000000"}
          containers:
            - name: a
              image: example.com:5000/a:1
              ports: [{containerPort: 80}]
              env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]
              livenessProbe: {httpGet: {port: 80}}
              readinessProbe: {tcpSocket: {port: 80}}
              startupProbe: {grpc: {port: 80}}
              lifecycle: {preStop: {httpGet: {port: 80}}}
          volumes:
            - {name: a, configMap: {name: a}}
            - {name: b, secret: {secretName: a}}
            - {name: c, hostPath: {path: /a}}
            - {name: d, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
            - {name: e, projected: {sources: [{serviceAccountToken: {path: a}}]}}
            - {name: f, ephemeral: {volumeClaimTemplate: {spec: *claim}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: &job {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: queue, labels: {a: b}}, spec: {<<: *job, parallelism: 2}}
  - {apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1}}
  - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {ingress: [{ports: [{port: 80}]}]}}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: egress}, spec: {egress: [{ports: [{port: 80}]}]}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}, subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: a}]}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: defaults}, roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: Group, name: a}]}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: defaults}, provisioner: example.com/a}
  - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: defaults}, spec: {}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: defaults}, value: 1}
  - apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: v1.defaults.example.com}
    spec: {group: defaults.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: &service {namespace: a, name: a}}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: defaults}
    webhooks: &webhooks
      - name: a.example.com
        sideEffects: None
        admissionReviewVersions: [v1]
        clientConfig: {service: *service}
        rules: &rules [{apiGroups: [a], apiVersions: [v1], operations: [CREATE], resources: [a]}]
  - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: defaults}, webhooks: *webhooks}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: defaults}
    spec: {matchConstraints: {resourceRules: *rules}, validations: [{expression: "true"}]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: defaults}
    spec: {policyName: defaults, validationActions: [Deny], matchResources: {resourceRules: *rules}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: zones.defaults.example.com}
    spec:
      group: defaults.example.com
      scope: Cluster
      names: {kind: Zone, plural: zones}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
