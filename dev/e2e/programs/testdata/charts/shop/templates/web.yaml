apiVersion: apps/v1
kind: Deployment
metadata: {{ include "shop.metadata" (list . "web") | nindent 2 }}
  namespace: {{ .Release.Namespace }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        checksum: {{ include (print .Template.BasePath "/secret.yaml") . | sha256sum }}
    spec:
      containers:
        - name: web
          image: nginx:{{ .Chart.AppVersion }}
          resources:
            limits: {{ toJson .Values.limits }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{ include "shop.metadata" (list . "web") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ include "shop.metadata" (list . "reader") | nindent 2 }}
---
# A document with nothing in it.
