apiVersion: v1
kind: Service
metadata: {name: "{{ name }}-balanced"}
spec:
  type: LoadBalancer
  selector: {provision/verify: "{{ name }}"}
  ports: [{port: 80, targetPort: 8080}]
