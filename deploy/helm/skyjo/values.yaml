image:
  # Required: where you pushed the image that deploy/Dockerfile builds.
  repository: ""
  # Empty for the chart's appVersion. Another tag must be of a release with the same store version.
  tag: ""
  pullSecrets: []

# A Secret of yours, with the keys `store` (the Redis URL) and `api-keys` (comma-separated).
# That Redis needs a replica or `appendonly yes`, and must not evict by an allkeys-* policy.
secretName: skyjo
# Also take `read-keys` from that Secret.
readKeys: false
# Also take `webhook-url` and `webhook-secrets` from it.
webhooks: false
# A kubernetes.io/tls Secret, to serve both ports over TLS.
tlsSecretName: ""

# Any other setting, such as SKYJO_FINISHED_TTL: 30d, or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}

# Without autoscaling, there are minReplicas. A pod that is added gets only the sessions that are opened after it.
minReplicas: 2
autoscaling:
  enabled: true
  maxReplicas: 10
  cpuPercent: 60

# A replica uses one core. A CPU limit would only add pauses.
resources:
  requests: {cpu: "1", memory: 256Mi}
  limits: {memory: 1Gi}

# How long a pod that is to stop goes on serving, while load balancers learn of it.
preStopSeconds: 5

service:
  type: ClusterIP
  annotations: {}

# For the Prometheus Operator.
monitoring:
  podMonitor: false
  # --set-file monitoring.rules=deploy/monitoring/alerts.yaml
  rules: ""
  labels: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
# For files that the store's URL names, such as a certificate authority.
volumes: []
volumeMounts: []
