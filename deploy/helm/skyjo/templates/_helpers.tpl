{{- define "skyjo.name" -}}
{{ ternary .Release.Name (printf "%s-skyjo" .Release.Name) (contains "skyjo" .Release.Name) | trunc 54 | trimSuffix "-" }}
{{- end }}

{{- define "skyjo.selector" -}}
app.kubernetes.io/name: skyjo
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "skyjo.labels" -}}
{{ include "skyjo.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{- define "skyjo.scheme" -}}
{{ if .Values.tlsSecretName }}HTTPS{{ else }}HTTP{{ end }}
{{- end }}
