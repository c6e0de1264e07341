apiVersion: v1
kind: Namespace
metadata:
  name: apps
---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: apps
spec:
  limits:
    - type: Container
      defaultRequest: {cpu: 0.1, memory: 64Mi}
      default: {memory: 1024Mi}
