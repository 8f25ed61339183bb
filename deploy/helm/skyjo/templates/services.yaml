apiVersion: v1
kind: Service
metadata:
  name: {{ include "skyjo.name" . }}
  labels: {{- include "skyjo.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "skyjo.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ if .Values.tlsSecretName }}https{{ else }}kubernetes.io/h2c{{ end }}}
    - {name: http, port: 8080, targetPort: http, appProtocol: {{ include "skyjo.scheme" . | lower }}}
---
# One address a pod, for gRPC clients that balance their own calls.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "skyjo.name" . }}-headless
  labels: {{- include "skyjo.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "skyjo.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
