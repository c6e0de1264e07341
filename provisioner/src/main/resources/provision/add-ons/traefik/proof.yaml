apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: "{{ name }}"}
spec:
  ingressClassName: traefik
  rules:
    - host: "ingress.{{ name }}.invalid"
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: "{{ name }}", port: {number: 80}}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: "{{ name }}"}
spec:
  parentRefs: [{name: traefik-gateway, namespace: traefik}]
  hostnames: ["gateway.{{ name }}.invalid"]
  rules:
    - backendRefs: [{name: "{{ name }}", port: 80}]
