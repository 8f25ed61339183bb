# The chart's values, away from their defaults. `monitoring` needs the Prometheus Operator, and is tested apart.
image: {tag: "2026.1", pullSecrets: [registry]}
secretName: "007"
readKeys: true
webhooks: true
tlsSecretName: skyjo-tls
env: {SKYJO_TOKEN_BURST: 1000000, SKYJO_NO_AUTH: false, SKYJO_CORS_ORIGINS: "https://a.example,https://b.example"}
minReplicas: 3
autoscaling: {enabled: false}
preStopSeconds: 0
service: {type: LoadBalancer, annotations: {example.com/internal: "true"}}
podAnnotations: {prometheus.io/scrape: "true"}
nodeSelector: {pool: games}
tolerations: [{key: games, operator: Exists}]
volumes: [{name: redis-ca, secret: {secretName: redis-ca}}]
volumeMounts: [{name: redis-ca, mountPath: /etc/redis-ca}]
