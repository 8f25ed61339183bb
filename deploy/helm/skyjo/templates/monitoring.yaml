{{- if .Values.monitoring.podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "skyjo.name" . }}
  labels: {{ merge (include "skyjo.labels" . | fromYaml) .Values.monitoring.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "skyjo.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      {{- if .Values.tlsSecretName }}
      # Pods are scraped by address, which no certificate names.
      scheme: https
      tlsConfig: {insecureSkipVerify: true}
      {{- end }}
{{- end }}
{{- with .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "skyjo.name" $ }}
  labels: {{ merge (include "skyjo.labels" $ | fromYaml) $.Values.monitoring.labels | toJson }}
spec: {{- nindent 2 . }}
{{- end }}
