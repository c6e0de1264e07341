title: Downloads
checks:
  - id: architecture-assumed
    summary: fetch or bundle could not ask a host for its architecture, and took amd64
    cause: The host is down, or cannot be logged in to from this machine.
    fix: Name the architectures with --arch, which connects to no host.
    tested: recorded
