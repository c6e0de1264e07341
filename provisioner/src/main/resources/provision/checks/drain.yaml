title: Draining
checks:
  - id: disruption-budget
    summary: A PodDisruptionBudget would block a drain
    cause: It lets none of its pods go, its pods have no other node to go to, or a pod is under two budgets.
    fix: Add a replica or a node, or loosen the budget for the time being. With `--skip-check` the drain is tried, and its wait is bounded.
  - id: drain-blocked
    summary: The API refuses to evict a pod
    cause: For two minutes a disruption budget or an admission webhook let no pod go. Often the successor of an evicted pod cannot be scheduled.
    fix: Make room on other nodes, loosen the budget, or delete the pod yourself. Then run the same command again.
    unwaivable: always
  - id: drain-stuck
    summary: An evicted pod does not end
    cause: It is still there two minutes after its grace period, because of a finalizer or a volume that does not unmount.
    fix: Read `kubectl describe pod`, and the kubelet's log.
  - id: pod-unmanaged
    summary: A node that is to be drained has pods without a controller
    cause: Nothing would make such a pod anew. `upgrade` leaves it on its node, and `remove-node` deletes it.
    fix: Move it yourself first, or run it from a Deployment.
  - id: pod-local-data
    summary: A pod that is to be evicted has an emptyDir volume
    cause: The volume's content goes with the pod.
    fix: Copy out first whatever is more than a cache.
