# What `make import` reads.
provider: github.com/pulumi/pulumi-kubernetes/provider/v4@v4.0.0-20260115033456-f47bc2d6f199

# Versions of k8s.io/api that the official SDK has too. Go types follow them exactly.
releases:
  - v0.35.0
  - v0.36.0
  - v0.37.0

# Later versions, which can only add to the API. A new Kubernetes release goes at the end of this list.
additions:
  - v0.38.0
