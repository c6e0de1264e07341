apiVersion: v1
kind: Secret
metadata:
  name: shop
  labels: {written: once, written: twice}
  annotations: {helm.sh/resource-policy: keep}
stringData: {password: {{ randAlphaNum 12 | quote }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}, annotations: {at: {{ now | date "2006-01-02 15:04" | quote }}}}
    spec:
      terminationGracePeriodSeconds: 0
      containers: [{name: c, image: {{ .Values.image | quote }}, imagePullPolicy: Always, command: [sleep, "9999"]}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-delete-policy: hook-succeeded}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: c, image: {{ .Values.image | quote }}, command: ["true"]}]
{{ if .Values.extra }}
---
apiVersion: shop.test/v1
kind: Widget
metadata: {name: first}
spec: {a: 1}
{{ end }}
