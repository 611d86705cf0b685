apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
date:
  mode: fast
