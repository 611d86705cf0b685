apiVersion: v1
kind: ConfigMap
metadata: {{ include "shop.metadata" (list . "test") | nindent 2 }}
  annotations: {helm.sh/hook: test}
