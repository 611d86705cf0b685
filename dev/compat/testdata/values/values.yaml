stacks:
  acme/network/prod:
    vpcId: vpc-0a1b2c
    dbPassword: !secret an example
resources:
  - type: aws:rds/instance:Instance
    name: db
    outputs: {id: db-1, address: db.example.com}
functions:
  - token: aws:index/getRegion:getRegion
    result: {name: eu-west-1}
cluster:
  - apiVersion: v1
    kind: Service
    metadata: {name: proxy, namespace: edge}
    spec: {clusterIP: 192.0.2.1}
