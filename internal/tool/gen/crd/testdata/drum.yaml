# A small CRD with one of each form that the generator knows.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: drums.toys.example.com}
spec:
  group: toys.example.com
  scope: Namespaced
  names: {kind: Drum, plural: drums, shortNames: [dr]}
  versions:
    - {name: v1beta1, served: false, storage: false}
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: A Drum makes noise.
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required: [size]
              properties:
                size: {type: integer, description: "The width, in inches.\n//go:embed stays a comment"}
                port: {x-kubernetes-int-or-string: true}
                skins:
                  type: array
                  items:
                    type: object
                    properties:
                      material: {type: string, enum: [calf, plastic]}
            status:
              type: object
              properties:
                last-hit: {type: string}
