title: Rolling changes
checks:
  - id: rolled-back
    summary: A service failed its check after a change, and runs with its previous files again
    cause: The error before it says why. The hosts after it in the rollout were not restarted, and have their previous binaries too.
    fix: Fix that cause, and run the command again.
  - id: rollout-halted
    summary: A change failed on the first host that got it, and was not made on this one
    cause: A worker's HAProxy is its only way to the API, so one worker tries a new one before the others do.
    fix: Fix what failed on that host. If the fault is its alone, leave it out with `--limit`.
    unwaivable: always
  - id: rollback-unsafe
    summary: etcd failed after a change of minor version, and was not taken back
    cause: Once started, a newer etcd may have rewritten its data in a way that the older one cannot read.
    fix: Fix the cause and go forward, or `restore` a backup from before the change.
    unwaivable: always
  - id: rollback-failed
    summary: A change could not be taken back
    cause: The host stopped answering, or the service is unhealthy with its previous files too.
    fix: Read the service's log, fix the cause, and run the command again.
    unwaivable: always
  - id: controller-leader
    summary: After a change, no controller manager keeps the lead
    cause: A controller manager starts its controllers only when it leads, so a flag that they refuse ends it then.
    fix: Read the log on the host that last held the lease, and correct kube_controller_manager_extra_args.
