name: aws
description: A network, an EKS cluster and a workload on it
runtime: go
