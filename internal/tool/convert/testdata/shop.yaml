# The web shop.
---
# The Deployment comes first, but needs the objects below it.
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: &labels
    app: web
  name: web
  namespace: shop
spec:
  replicas: 0 # scaled by hand
  selector:
    matchLabels: *labels
  template:
    metadata:
      creationTimestamp: null
      labels: *labels
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      containers:
        # The only container.
        - image: nginx:1.27
          name: web
          args: [--listen, ":80", '--log-format="%h %t"']
          ports: # keep in step with the Service
            - containerPort: 80
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: db, key: password}
            - name: TOKEN
              valueFrom:
                secretKeyRef: {name: made-elsewhere, key: token}
          envFrom:
            - configMapRef: {name: web-config}
          resources:
            limits: {cpu: 1, memory: 1Gi}
            requests: {cpu: 0.5}
          # livenessProbe:
          #   httpGet: {path: /, port: 80}
      volumes:
        - name: cache
          emptyDir: {}
      tolerations: []
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
---
apiVersion: v1 # the core group
kind: ConfigMap
metadata: {name: web-config, namespace: shop}
data:
  start.sh: | # runs first
    #!/bin/sh
    echo "100% of `hostname`"
  on: "yes"
  windows: "a\r\nb\r\n"
---
# The password is hunter2-hunter2.
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
stringData:
  password: hunter2-hunter2
  optional: ""
data:
  tls.key: c3dvcmRmaXNo # swordfish
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080}
    - {port: 443, targetPort: https}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: nightly, namespace: shop}
spec:
  keep: 7 # days
  ratio: 0.25
  secretName: db
  paths: [/data, /etc]
# The end.
