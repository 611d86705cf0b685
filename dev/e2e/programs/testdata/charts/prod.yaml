replicas: 3
limits:
  cpu: null
