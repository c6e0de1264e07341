title: The lease
checks:
  - id: lease-held
    summary: Another run holds the hosts
    cause: A command that changes hosts keeps a lease on each, and on the whole control plane and etcd whatever its `--limit`. The finding names the holder. The exit code is 4.
    fix: Wait for that run to end. The lease of one that has died on another controller expires within 60 s.
    unwaivable: always
  - id: lease-lost
    summary: This run has lost its lease, and changes nothing more
    cause: The controller slept or was cut off for over 60 s, and another run took the hosts; or no control-plane or etcd host could be asked.
    fix: Run the command again once the other run has ended.
    unwaivable: always
  - id: lease-taken-over
    summary: An earlier run did not finish, and this one takes its place
    cause: The lease named a process of this controller that has ended, or it had expired.
    fix: None is needed. The run goes on from what the hosts have.
  - id: lease-unavailable
    summary: The lease cannot be written on a host
    cause: "`/run` is full or read-only, or `flock` is missing."
    fix: Make `/run` writable, with some free space, and install util-linux.
    unwaivable: always
