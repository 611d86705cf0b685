apiVersion: v1
kind: ServiceAccount
metadata:
  name: runner
  namespace: {{ .Release.Namespace }}
  annotations: {{ toJson .Values.annotations }}
