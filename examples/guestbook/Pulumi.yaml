name: guestbook
description: A web front end and the Redis server that holds its entries
runtime: go
config:
  replicas:
    type: integer
    description: The number of front-end pods
    default: 2
  skipAwait:
    type: boolean
    description: Do not wait for pods to become ready, as on a cluster with no nodes
    default: false
