name: charts
description: Uses a chart and a kustomization in each way that the provider offers
runtime: go
