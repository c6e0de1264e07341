# Its helper pods mount a folder of the host.
kind: Namespace
metadata:
  name: local-path-storage
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
kind: StorageClass
metadata:
  name: local-path
  $name: "{{ local_path_provisioner_storage_class }}"
  annotations: {storageclass.kubernetes.io/is-default-class: "{{ local_path_provisioner_is_default_storageclass | to_json }}"}
reclaimPolicy: {{ local_path_provisioner_reclaim_policy }}
---
kind: Deployment
metadata: {name: local-path-provisioner}
spec:
  template:
    metadata:
      # It reads the helper's image only as it starts.
      annotations: {provision/helper: "{{ busybox_image }}"}
    spec:
      tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
      containers:
        - name: local-path-provisioner
          terminationMessagePolicy: FallbackToLogsOnError
---
kind: ConfigMap
metadata: {name: local-path-config}
data:
  config.json: |-
    {"nodePathMap": [{"node": "DEFAULT_PATH_FOR_NON_LISTED_NODES", "paths": [{{ local_path_provisioner_claim_root | to_json }}]}]}
  helperPod.yaml: |-
    apiVersion: v1
    kind: Pod
    metadata: {name: helper-pod}
    spec:
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists}]
      containers:
        - {name: helper-pod, image: "{{ busybox_image }}", imagePullPolicy: IfNotPresent}
