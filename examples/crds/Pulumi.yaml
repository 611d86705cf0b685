name: crontabs
description: Installs a CRD, and creates a typed object of its kind
runtime: go
