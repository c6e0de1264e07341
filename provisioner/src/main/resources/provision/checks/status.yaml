title: Status
checks:
  - id: verify-failed
    summary: The test pods failed when `verify` last ran
    cause: '`status` starts no pods, and goes by what the hosts have recorded.'
    fix: Run `up --stage verify`, which names the cause, or passes and clears this.
  - id: drift
    summary: A host or the API is not as the inventory describes it
    cause: Someone edited a unit or another file of ours, replaced a binary or disabled a service; a run was cut short; or the inventory has changed since the last `up`.
    fix: Run `up --dry-run` to see what would be put back, then `up`. To keep an edit, move it into the inventory first.
  - id: certificate-expiry
    summary: A certificate has expired or soon will
    cause: A CA or a daemon's certificate is near its end. Those that an earlier release issued last only a year.
    fix: Run `up`, which renews certificates and restarts their services. A CA must be signed anew by hand.
  - id: service-respawned
    summary: A healthy service has died and been started again
    cause: At boot a daemon may exit once or twice while it waits for another. A count that grows means that it crashes.
    fix: Read the service's log.
  - id: defaults-outdated
    summary: A host has an earlier release's defaults
    cause: No `up` of this release has run on it. Its certificates last one year, its daemons can be swapped out or killed before a pod, and etcd runs as root. Until then `status` does not compare its flags, certificates and firewall with the inventory.
    fix: Run `up`, which restarts the daemons and no pod.
  - id: etcd-quota
    summary: etcd's database is near its quota, or a new quota is below its size
    cause: The database file has reached 80% of `--quota-backend-bytes`, which is 2 GiB unless it is set. At the quota etcd refuses every write.
    fix: Run `etcdctl defrag` on one member at a time if much of the file is free. Otherwise delete objects, or raise the quota in `etcd_extra_args` and run `up`.
  - id: etcd-as-root
    summary: etcd runs as root, and not as the user `etcd`
    cause: That user cannot reach the program, the data folder or a file that `etcd_extra_args` names; or the host has no `useradd`.
    fix: Give the user access to the paths that are named, then run `up`, which restarts etcd under it.
