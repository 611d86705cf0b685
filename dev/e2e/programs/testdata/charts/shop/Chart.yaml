apiVersion: v2
name: shop
version: 1.2.3
appVersion: "4.5"
kubeVersion: ">=1.25.0"
dependencies:
  - {name: cache, version: 0.1.0}
  - {name: unused, version: 0.1.0, condition: unused.enabled}
