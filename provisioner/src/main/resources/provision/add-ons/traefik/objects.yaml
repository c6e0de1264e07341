# Its pods take ports of their nodes.
apiVersion: v1
kind: Namespace
metadata:
  name: traefik
  labels: {pod-security.kubernetes.io/enforce: privileged}
