apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service"}
    creationTimestamp: "2026-01-02T03:04:05Z"
    managedFields:
    - manager: kubectl
    name: web
    namespace: shop
    resourceVersion: "1"
    uid: a
  spec:
    clusterIP: 10.0.0.7
    clusterIPs:
    - 10.0.0.7
    ports:
    - port: 80
  status:
    loadBalancer: {}
- apiVersion: batch/v1
  kind: Job
  metadata:
    generation: 1
    name: setup
    namespace: shop
    resourceVersion: "2"
    uid: b
  spec:
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: b
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: b
          job-name: setup
      spec:
        containers:
        - envFrom:
          - secretRef: {name: db}
          image: busybox
          name: setup
- apiVersion: v1
  kind: Pod
  metadata:
    name: setup-x7k2p
    namespace: shop
    ownerReferences:
    - {apiVersion: batch/v1, controller: true, kind: Job, name: setup, uid: b}
    resourceVersion: "3"
    uid: c
- apiVersion: v1
  data:
    tls.key: c3dvcmRmaXNo
  kind: Secret
  metadata:
    annotations:
      kapp.k14s.io/original: '{"data":{"tls.key":"c3dvcmRmaXNo"}}'
      kubectl.kubernetes.io/last-applied-configuration: |
        {"stringData":{"tls.key":"swordfish"}}
    name: db
    namespace: shop
    resourceVersion: "4"
    uid: d
  type: Opaque
kind: List
metadata:
  resourceVersion: ""
