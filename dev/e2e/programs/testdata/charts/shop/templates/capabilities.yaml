apiVersion: v1
kind: ConfigMap
metadata: {{ include "shop.metadata" (list . "capabilities") | nindent 2 }}
data:
  namespace: {{ .Release.Namespace }}
  minor: {{ .Capabilities.KubeVersion.Minor | quote }}
  {{- range list "apps/v1" "policy/v1/PodDisruptionBudget" "policy/v1beta1" "policy/v1beta1/PodSecurityPolicy" "apiregistration.k8s.io/v1" "example.com/v1" }}
  {{ replace "/" "_" . }}: {{ $.Capabilities.APIVersions.Has . | quote }}
  {{- end }}
