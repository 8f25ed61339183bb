{{- $scheme := include "skyjo.scheme" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "skyjo.deployment" . }}
  labels: {{- include "skyjo.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.minReplicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {{- include "skyjo.selector" . | nindent 6 }}
      skyjo/store-version: {{ include "skyjo.storeVersion" . | quote }}
  template:
    metadata:
      labels: {{- include "skyjo.labels" . | nindent 8 }}
        skyjo/store-version: {{ include "skyjo.storeVersion" . | quote }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      # Or a Service named skyjo-grpc would set SKYJO_GRPC_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The server stops within 10 s of SIGTERM.
      terminationGracePeriodSeconds: {{ add .Values.preStopSeconds 15 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "skyjo.selector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: skyjo
          image: "{{ required "Set image.repository to where you pushed the image of deploy/Dockerfile." .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
          env:
            - name: SKYJO_STORE
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.secretName }}, key: store}
            - name: SKYJO_API_KEYS
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.secretName }}, key: api-keys}
            {{- if .Values.readKeys }}
            - name: SKYJO_READ_KEYS
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.secretName }}, key: read-keys}
            {{- end }}
            {{- if .Values.webhooks }}
            - name: SKYJO_WEBHOOK_URL
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.secretName }}, key: webhook-url}
            - name: SKYJO_WEBHOOK_SECRETS
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.secretName }}, key: webhook-secrets}
            {{- end }}
            {{- if .Values.tlsSecretName }}
            - {name: SKYJO_TLS_CERT, value: /etc/skyjo/tls/tls.crt}
            - {name: SKYJO_TLS_KEY, value: /etc/skyjo/tls/tls.key}
            {{- end }}
            {{- range $name, $value := .Values.env }}
            {{- if has $name (list "SKYJO_STORE" "SKYJO_API_KEYS" "SKYJO_READ_KEYS" "SKYJO_WEBHOOK_URL" "SKYJO_WEBHOOK_SECRETS" "SKYJO_GRPC_PORT" "SKYJO_HTTP_PORT" "SKYJO_TLS_CERT" "SKYJO_TLS_KEY") }}
            {{- fail (printf "env.%s is the chart's to set. The store, the keys and the webhooks' settings go in the Secret of secretName, and a certificate in that of tlsSecretName." $name) }}
            {{- end }}
            {{- /* Helm reads every number as a float, and would print a million as 1e+06. */}}
            - {name: {{ quote $name }}, value: {{ ternary (int64 $value) $value (kindIs "float64" $value) | quote }}}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 1
            failureThreshold: 60
          # A store that is away, or being migrated, is no reason to restart. Only a restart ends the streams of a pod
          # that hangs, and it must come within the 15 s for which their clocks stand still.
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 1
            timeoutSeconds: 2
            failureThreshold: 3
            terminationGracePeriodSeconds: 1
          # Patient enough that a Redis failover does not take every pod out of the Service at once.
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 4
            failureThreshold: 8
          lifecycle:
            preStop:
              exec: {command: [sleep, {{ quote .Values.preStopSeconds }}]}
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.tlsSecretName }}
            - {name: tls, mountPath: /etc/skyjo/tls, readOnly: true}
            {{- end }}
            {{- range .Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- with .Values.tlsSecretName }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- range .Values.volumes }}
        - {{ toJson . }}
        {{- end }}
