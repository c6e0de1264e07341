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
    cause: Certificates last a year and are reported in their last 30 days. Authorities last ten years and are reported in their last 180 days.
    fix: Run `up`, which renews certificates and restarts their services, one control-plane host at a time. An authority must be signed anew by hand.
  - id: service-respawned
    summary: A healthy service has died and been started again
    cause: At boot a daemon may exit once or twice while it waits for another. A count that grows means that it crashes.
    fix: Read the service's log.
