title: Upgrades
checks:
  - id: upgrade-plan
    summary: What an upgrade will change, or that it has nothing to do
    cause: The hosts' binaries were compared with those that the inventory gives.
    fix: Nothing; `upgrade --dry-run` shows each step.
    tested: lab
  - id: upgrade-skew
    summary: The way to the new versions would break a skew policy
    cause: etcd or the apiserver would skip a minor version or go back one; a kubelet would be more than three behind the apiserver; or `--limit` leaves out an apiserver that would be older than its clients.
    fix: Go one minor version at a time, and upgrade the whole control plane before any worker. The way back is `restore`.
    tested: lab
  - id: upgrade-etcd-patch
    summary: etcd's patch release is too old to go to 3.6
    cause: Before 3.5.20 a member can fail to start as 3.6, which is an error here. Releases up to 3.5.26 mend further obstacles, which is a warning.
    fix: Upgrade to the latest 3.5 first.
    tested: recorded
  - id: upgrade-unhealthy
    summary: The cluster is not well enough to upgrade
    cause: A service is down, an etcd member or an apiserver is not ready, or a node within `--limit` is not Ready. While an upgrade is unfinished, this is a warning.
    fix: Run `status`, and mend what it names. Leave a dead worker out with `--limit`.
    tested: lab
  - id: upgrade-not-installed
    summary: A host has nothing to upgrade yet
    cause: The inventory gives it a role whose services it has never run.
    fix: Add hosts with `up`, before the versions change or after the upgrade.
    tested: recorded
  - id: upgrade-unfinished
    summary: An upgrade has begun and has not ended
    cause: It was interrupted, or it halted on a failure. A node may still be cordoned.
    fix: Run `upgrade` again.
    tested: recorded
