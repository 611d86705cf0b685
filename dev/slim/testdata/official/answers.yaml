# What Helm and Kustomize would give.
functions:
  - token: kubernetes:helm:template
    result: {result: [{apiVersion: batch/v1, kind: Job, metadata: {name: chart}}]}
  - token: kubernetes:kustomize:directory
    result: {result: [{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: directory}}]}
