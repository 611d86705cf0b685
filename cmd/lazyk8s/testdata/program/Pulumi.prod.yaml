config:
  program:scenario: manifests
  kubernetes:namespace: prod
