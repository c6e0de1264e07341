# A pod that serves on two ports, of which a policy lets only one be reached.
apiVersion: v1
kind: Pod
metadata:
  name: "{{ name }}-guarded-{{ index }}"
  labels: {provision/guarded: "{{ name }}"}
spec:
  nodeName: "{{ node }}"
  tolerations: [{operator: Exists}]
  automountServiceAccountToken: false
  restartPolicy: Never
  activeDeadlineSeconds: 900
  terminationGracePeriodSeconds: 0
  containers:
    - name: test
      image: "{{ image }}"
      imagePullPolicy: Never
      command: [sh, -c, "mkdir /www && hostname >/www/hostname && httpd -p 8081 -h /www && exec httpd -f -p 8080 -h /www"]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: "{{ name }}-guarded"}
spec:
  podSelector: {matchLabels: {provision/guarded: "{{ name }}"}}
  ingress:
    - ports: [{port: 8080}]
---
# The user's own policies in kube-system must not stop the test pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: "{{ name }}"}
spec:
  podSelector: {matchLabels: {provision/verify: "{{ name }}"}}
  ingress: [{}]
  egress: [{}]
