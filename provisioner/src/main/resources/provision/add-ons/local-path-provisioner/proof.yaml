apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: "{{ name }}"}
spec:
  storageClassName: "{{ local_path_provisioner_storage_class }}"
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Mi}}
---
# The scheduler must place it, since that is what has the claim bound.
apiVersion: v1
kind: Pod
metadata: {name: "{{ name }}-writer"}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchFields: [{key: metadata.name, operator: In, values: ["{{ node }}"]}]
  tolerations: [{operator: Exists}]
  automountServiceAccountToken: false
  restartPolicy: Never
  terminationGracePeriodSeconds: 0
  containers:
    - name: test
      image: "{{ image }}"
      imagePullPolicy: Never
      command: [sh, -c, "echo written >/claim/file && grep written /claim/file"]
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts: [{name: claim, mountPath: /claim}]
  volumes:
    - {name: claim, persistentVolumeClaim: {claimName: "{{ name }}"}}
