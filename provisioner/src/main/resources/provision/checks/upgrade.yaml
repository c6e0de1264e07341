title: Upgrades
checks:
  - id: upgrade-plan
    summary: What an upgrade will change, or that it has nothing to do
    cause: The hosts' binaries were compared with those that the inventory gives.
    fix: Nothing; `upgrade --dry-run` shows each step.
  - id: upgrade-skew
    summary: The way to the new versions would break a skew policy
    cause: etcd, containerd or the apiserver would skip a step that upstream asks for, or go back a minor version (for containerd, a warning); a kubelet or kube-proxy would fall too far behind; or `--limit` leaves out an apiserver that would be older than its clients.
    fix: Go one minor version at a time, and upgrade the whole control plane before any worker. The way back is `restore`.
  - id: upgrade-etcd-patch
    summary: etcd's patch release is too old to go to the next minor version
    cause: From an older patch a member can fail to start, or a removed one return.
    fix: Upgrade to the latest patch first.
  - id: upgrade-removed-api
    summary: An API version is in use that the new Kubernetes does not serve
    cause: An apiserver has been asked for it since it started, by a client or for one of the playbook's manifests.
    fix: Move those to a newer API version. Then waive the check, since an apiserver remembers until it restarts.
  - id: upgrade-unhealthy
    summary: The cluster is not well enough to upgrade
    cause: A service is down, an etcd member or an apiserver is not ready, or a node within `--limit` is not Ready. While an upgrade is unfinished, this is a warning.
    fix: Run `status`, and fix what it names. Leave a dead worker out with `--limit`.
  - id: upgrade-not-installed
    summary: A host has nothing to upgrade yet
    cause: The inventory gives it a role whose services it has never run.
    fix: Add hosts with `up`, before the versions change or after the upgrade.
    unwaivable: always
  - id: upgrade-unfinished
    summary: An upgrade has begun and has not ended
    cause: It was interrupted, or it halted on a failure. A node may still be cordoned.
    fix: Run `upgrade` again.
