title: Flags
checks:
  - id: component-flag
    summary: A daemon would refuse a flag, or a flag would harm the cluster
    cause: In a *_extra_args variable, a flag, feature gate or admission plugin is misspelt, is not in this version, has a bad value, lacks a companion, or contradicts what provision manages. It is a warning for a flag that turns authentication or authorisation off, and for --endpoint-reconciler-type=none; and unknown where the binary cannot be run to ask it.
    fix: Correct or remove the flag at the inventory line that the finding gives, or set the variable that it names.
  - id: kubelet-config
    summary: The kubelet does not know a key of `kubelet_config`, or a value breaks a rule
    cause: The key or the feature gate is misspelt or was removed, or its value is wrong or unsafe. The kubelet by itself would ignore an unknown key.
    fix: Correct or remove it.
  - id: kubelet-capacity
    summary: The kubelet's reservations, eviction thresholds or pod limit do not fit the node
    cause: They ask for more than the node has, or leave less than its pods use, so the kubelet would not start or would end pods.
    fix: Lower them, or move pods off the node first.
  - id: running-setting
    summary: A flag that says where data is, or who is trusted, changes on a cluster that is running
    cause: The daemon would lose its data, or every pod its token.
    fix: Set it back, or take the steps that the finding names.
  - id: encryption-key-dropped
    summary: A new encryption configuration lacks a key that stored Secrets need
    cause: A Secret opens only with the provider, key name and key that wrote it.
    fix: Keep the old key behind the new one, run `up`, rewrite every Secret, and only then drop it.
  - id: taint-evicts
    summary: A new NoExecute taint would delete running pods
    cause: Kubernetes deletes the pods that do not tolerate it at once, without regard to disruption budgets.
    fix: Use NoSchedule, or drain the node first.
