apiVersion: v1
kind: ConfigMap
metadata: {{ include "shop.metadata" (list . "hook") | nindent 2 }}
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
