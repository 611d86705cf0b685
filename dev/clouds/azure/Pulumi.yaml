name: azure
description: An AKS cluster and a YAML manifest on it
runtime: go
