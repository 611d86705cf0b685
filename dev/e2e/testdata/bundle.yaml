# Each object comes before the one that it needs.
apiVersion: bundle.example.com/v1
kind: Widget
metadata: {name: small, namespace: bundle-inner}
spec: {size: 1}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: bundle-inner}
stringData: {password: written-in-a-manifest}
---
apiVersion: v1
kind: Namespace
metadata:
  name: bundle-inner
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.bundle.example.com}
spec:
  group: bundle.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
