apiVersion: v1
kind: Secret
metadata: {{ include "shop.metadata" (list . "login") | nindent 2 }}
data:
  password: {{ .Values.password | b64enc }}
