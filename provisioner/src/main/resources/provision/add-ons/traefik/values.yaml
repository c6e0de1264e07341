# On ports 80 and 443 of every node, and behind a LoadBalancer address where there are such.
deployment: {kind: DaemonSet}
updateStrategy:
  rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
ports:
  web: {hostPort: 80}
  websecure: {hostPort: 443}
service:
  spec: {type: {{ "LoadBalancer" if metallb_enabled else "ClusterIP" }}}
providers:
  kubernetesGateway: {enabled: true}
gateway:
  listeners:
    web:
      namespacePolicy: {from: All}
readinessProbe: {periodSeconds: 2, failureThreshold: 3}
global: {checkNewVersion: false}
