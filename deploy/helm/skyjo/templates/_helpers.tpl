{{- define "skyjo.name" -}}
{{ ternary .Release.Name (printf "%s-skyjo" .Release.Name) (contains "skyjo" .Release.Name) | trunc 54 | trimSuffix "-" }}
{{- end }}

{{- /* This is the server's STORE_VERSION. */}}
{{- define "skyjo.storeVersion" -}}
2
{{- end }}

{{- /*
A new pod is not ready while one of an older store version runs, so a rollout between the two would never end.
Under a new name, `helm upgrade` removes the old Deployment instead. Releases of one store version still roll.
*/}}
{{- define "skyjo.deployment" -}}
{{ include "skyjo.name" . }}-store-{{ include "skyjo.storeVersion" . }}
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
