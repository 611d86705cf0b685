apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.shop.example.com
spec:
  group: shop.example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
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
              required: [size]
              properties:
                size: {type: integer}
                ratio: {type: number}
                enabled: {type: boolean}
                colour: {type: string, enum: [red, green]}
                port: {x-kubernetes-int-or-string: true}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                labels: {type: object, additionalProperties: {type: string}}
                grid: {type: array, items: {type: array, items: {type: string}}}
                parts:
                  type: array
                  items: {type: object, properties: {name: {type: string}}}
                slots:
                  type: object
                  additionalProperties: {type: object, properties: {count: {type: integer}}}
                shade:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {width: {type: integer}}
