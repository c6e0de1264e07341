variable: local_path_provisioner_enabled
releases: [local-path-provisioner]
images: [busybox]
proof:
  what: a pod to write to a claim
  failure: a pod cannot write to a claim of the local-path class
  fix: read `kubectl -n local-path-storage logs deployment/local-path-provisioner`, and see that the nodes can write to local_path_provisioner_claim_root
