title: The lock
checks:
  - id: lease-held
    summary: Another run holds the hosts
    cause: A command that changes hosts locks them, and the whole control plane and etcd whatever its `--limit`. The finding names the holder.
    fix: Wait for that run to end. If it has died, its lock expires by itself.
    unwaivable: always
  - id: lease-lost
    summary: This run has lost its lock, and changes nothing more
    cause: Your machine slept or was cut off, and another run took the hosts; or no control-plane or etcd host could be asked.
    fix: Run the command again once the other run has ended.
    unwaivable: always
  - id: lease-taken-over
    summary: An earlier run did not finish, and this one takes its place
    cause: The lock had expired, or named a process of your machine that has ended.
    fix: Nothing. The run goes on from what the hosts have.
  - id: lease-unavailable
    summary: The lock cannot be written on a host
    cause: "`/run` is full or read-only, or `flock` is missing."
    fix: Make `/run` writable, with some free space, and install util-linux.
    unwaivable: always
