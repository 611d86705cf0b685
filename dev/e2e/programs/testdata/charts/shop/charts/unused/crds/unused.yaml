apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: unuseds.charts.example.com
spec:
  group: charts.example.com
  scope: Cluster
  names: {kind: Unused, plural: unuseds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
