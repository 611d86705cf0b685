# Objects that kubectl creates, for "lazyk8s convert --import" to adopt.
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  start.sh: |
    #!/bin/sh
    echo "100% of `hostname`"
---
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {db.password: adopted-secret-value}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations: {pulumi.com/skipAwait: "true"}
spec:
  type: NodePort
  selector: {app: web}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {pulumi.com/skipAwait: "true"}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      containers:
        - name: web
          image: nginx
          envFrom: [{configMapRef: {name: web}}, {secretRef: {name: db}}]
          resources: {limits: {cpu: 0.5}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: setup
  annotations: {pulumi.com/skipAwait: "true"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: setup, image: busybox}]
---
apiVersion: adopt.example.com/v1
kind: Heirloom
metadata: {name: clock}
spec: {age: 0, secretName: db}
