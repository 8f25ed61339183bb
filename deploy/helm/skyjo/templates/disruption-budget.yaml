apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "skyjo.name" . }}
  labels: {{- include "skyjo.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "skyjo.selector" . | nindent 6 }}
