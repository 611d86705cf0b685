apiVersion: v1
kind: ConfigMap
metadata: {{ include "shop.metadata" (list . "cache") | nindent 2 }}
data:
  region: {{ .Values.global.region }}
  size: {{ .Values.size | quote }}
