resources: [../base]
namePrefix: prod-
secretGenerator:
  - {name: token, literals: [token=not-a-real-one]}
patches:
  - target: {kind: ConfigMap}
    patch: |
      - {op: add, path: /data/size, value: large}
