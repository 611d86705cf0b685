name: manifests
description: Deploys a YAML file, and changes it on the way
runtime: go
