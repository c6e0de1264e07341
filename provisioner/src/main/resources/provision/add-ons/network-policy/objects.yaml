apiVersion: v1
kind: ServiceAccount
metadata: {name: network-policy, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "provision:network-policy"}
rules:
  - {apiGroups: [""], resources: [endpoints, namespaces, nodes, pods, services], verbs: [get, list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "provision:network-policy"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "provision:network-policy"}
subjects:
  - {kind: ServiceAccount, name: network-policy, namespace: kube-system}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: network-policy, namespace: kube-system}
spec:
  selector:
    matchLabels: {provision/add-on: network-policy}
  template:
    metadata:
      labels: {provision/add-on: network-policy}
    spec:
      serviceAccountName: network-policy
      priorityClassName: system-node-critical
      hostNetwork: true
      terminationGracePeriodSeconds: 2
      tolerations:
        - operator: Exists
      containers:
        - name: kube-router
          image: "{{ kube_router_image }}"
          imagePullPolicy: IfNotPresent
          args:
            - --run-firewall=true
            - --run-router=false
            - --run-service-proxy=false
            - --enable-cni=false
            - --service-cluster-ip-range={{ kube_service_addresses }}
            - --service-node-port-range={{ node_ports }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          securityContext: {privileged: true}
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe: {httpGet: {path: /healthz, port: 20244}, periodSeconds: 1, failureThreshold: 300}
          livenessProbe: {httpGet: {path: /healthz, port: 20244}, timeoutSeconds: 5}
          volumeMounts:
            - {name: xtables-lock, mountPath: /run/xtables.lock}
      volumes:
        - name: xtables-lock
          hostPath: {path: /run/xtables.lock, type: FileOrCreate}
