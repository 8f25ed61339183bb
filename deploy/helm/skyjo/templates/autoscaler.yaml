{{- if .Values.autoscaling.enabled }}
{{- if gt (int .Values.minReplicas) (int .Values.autoscaling.maxReplicas) }}
{{- fail "minReplicas is above autoscaling.maxReplicas." }}
{{- end }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "skyjo.name" . }}
  labels: {{- include "skyjo.labels" . | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "skyjo.deployment" . }}}
  minReplicas: {{ .Values.minReplicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .Values.autoscaling.cpuPercent }}}
  behavior:
    # The streams of a pod that stops all move to the others at once.
    scaleDown:
      policies: [{type: Pods, value: 1, periodSeconds: 60}]
{{- end }}
