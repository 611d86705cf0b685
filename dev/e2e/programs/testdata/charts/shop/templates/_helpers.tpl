{{- define "shop.metadata" -}}
{{- $release := (first .).Release.Name -}}
name: {{ $release }}-{{ last . }}
labels:
  release: {{ $release }}
{{- end }}
