apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: heirlooms.adopt.example.com}
spec:
  group: adopt.example.com
  scope: Namespaced
  names: {kind: Heirloom, plural: heirlooms}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                age: {type: integer}
                secretName: {type: string}
                notes: {type: object, x-kubernetes-preserve-unknown-fields: true}
