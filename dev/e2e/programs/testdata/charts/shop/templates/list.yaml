apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {{ include "shop.metadata" (list . "listed") | nindent 6 }}
{{- if .Values.widget }}
---
apiVersion: charts.example.com/v1
kind: Basket
metadata: {{ include "shop.metadata" (list . "basket") | nindent 2 }}
---
apiVersion: charts.example.com/v1
kind: Region
metadata: {{ include "shop.metadata" (list . "region") | nindent 2 }}
{{- end }}
