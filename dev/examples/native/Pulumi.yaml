name: native
description: Deploys objects that are written with the types of k8s.io/api
runtime: go
