# Upstream's files are the base of a kustomization, which adds the labels and the image of the release.
kind: Service
metadata:
  name: metrics-server
  labels: {k8s-app: metrics-server}
spec:
  selector: {k8s-app: metrics-server}
---
kind: Deployment
metadata:
  name: metrics-server
  labels: {k8s-app: metrics-server}
spec:
  replicas: {{ metrics_server_replicas }}
  selector:
    matchLabels: {k8s-app: metrics-server}
  template:
    metadata:
      labels: {k8s-app: metrics-server}
    spec:
      nodeSelector: {{ metrics_server_nodeselector | to_json }}
      tolerations: {{ ([{"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}] + metrics_server_extra_tolerations) | to_json }}
      containers:
        - name: metrics-server
          image: registry.k8s.io/metrics-server/metrics-server:v{{ metrics_server_version }}
          args:
            - --cert-dir=/tmp
            - --secure-port=10250
            - --kubelet-preferred-address-types=InternalIP
            - --kubelet-use-node-status-port
            - --metric-resolution={{ metrics_server_metric_resolution }}
          terminationMessagePolicy: FallbackToLogsOnError
          readinessProbe: {initialDelaySeconds: 0, periodSeconds: 2, failureThreshold: 15}
