# What `make import` reads. To add a Kubernetes release, add its k8s.io/api version.
provider: github.com/pulumi/pulumi-kubernetes/provider/v4@v4.0.0-20260115033456-f47bc2d6f199
releases:
  - v0.35.0
  - v0.36.0
  - v0.37.0
