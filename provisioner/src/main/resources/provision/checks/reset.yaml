title: Reset
checks:
  - id: reset-manifest
    summary: A host's list of what is ours is damaged
    cause: /var/lib/provision/manifest is missing, is not root's, or has an entry that no run writes, such as an empty path or a folder of the system.
    fix: Correct or delete the lines that are named, or put the file back.
    unwaivable: always
  - id: reset-incomplete
    summary: Some of what provision installed is still on the host after a reset
    cause: A process is stuck in the kernel, a mount is held, or another program makes the thing again.
    fix: End what holds it, or reboot the host, and run `reset` again.
  - id: reset-spared
    summary: A reset left something that is not ours alone
    cause: A folder of ours holds your files or a mount, another program keeps containers in containerd, or a package has come to be needed.
    fix: Remove it by hand if nothing needs it.
  - id: reset-quorum
    summary: A reset of some hosts would take the cluster from the others
    cause: --limit names so many etcd members that the rest have no majority, or the last control-plane host.
    fix: Take hosts out with `remove-node`, or reset them all.
  - id: reset-partial
    summary: A host is reset while its cluster goes on
    cause: With --limit, `reset` changes only those hosts. It drains nothing, and leaves their Node objects and etcd memberships.
    fix: Use `remove-node` to take a host out for good.
