{apiVersion: v1, kind: ConfigMap, metadata: {name: site-config}, data: {LEVEL: before}}
---
{apiVersion: v1, kind: Secret, metadata: {name: site}, stringData: {token: unused}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: site, annotations: {pulumi.com/skipAwait: "true"}}
spec:
  selector: {matchLabels: {app: site}}
  template:
    metadata: {labels: {app: site}}
    spec:
      containers:
      - {name: c, image: example.test/site:1, envFrom: [{configMapRef: {name: site-config}}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, annotations: {pulumi.com/skipAwait: "true"}}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
      - {name: c, image: example.test/db:1, envFrom: [{secretRef: {name: site}}]}
---
{apiVersion: keep.example.com/v1beta1, kind: Kite, metadata: {name: red}}
