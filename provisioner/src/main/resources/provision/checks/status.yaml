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
    fix: Run `provision defrag`. If that frees too little, delete objects first, or raise the quota in `etcd_extra_args` and run `up`.
  - id: etcd-as-root
    summary: etcd runs as root, and not as the user `etcd`
    cause: That user cannot reach the program, the data folder or a file that `etcd_extra_args` names; or the host has no `useradd`.
    fix: Give the user access to the paths that are named, then run `up`, which restarts etcd under it.
  - id: admission-failed
    summary: The API would refuse a new Deployment or its pod
    cause: A server-side dry run in the namespace `default` failed, for a webhook that does not answer, a quota that is used up, a missing account or a missing right.
    fix: Fix what the answer names. Waive this if nothing is meant to run in that namespace.
  - id: admission-policy
    summary: A policy refuses the pod of `status`'s dry run
    cause: That pod cannot know your rules, so admission was proved only up to that policy.
    fix: Nothing, if the policy is yours.
  - id: system-pod
    summary: One of the system's own pods does not run, or has a recent warning with a known cause
    cause: It is in kube-system, with a system priority class. Only one of CoreDNS is an error.
    fix: Fix the cause that is named, or read its events and its log.
  - id: pod-sandbox
    summary: A node cannot start a pod that waits on it
    cause: The runtime fails to make the pod's sandbox. With no known cause this is a warning, since the pod itself may be at fault.
    fix: Fix what the event names.
  - id: runtime-unfit
    summary: containerd runs, but could not start a container
    cause: Its snapshotter does not list the layers of its images.
    fix: Read containerd's log.
