apiVersion: v1
kind: List
metadata: {}
items:
  - apiVersion: v1
    kind: Secret
    metadata: {name: from-file}
    stringData: {password: written-in-a-manifest}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: from-file}
    rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
