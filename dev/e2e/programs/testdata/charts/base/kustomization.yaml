resources: [objects.yaml]
configMapGenerator:
  - {name: settings, literals: [colour=blue]}
