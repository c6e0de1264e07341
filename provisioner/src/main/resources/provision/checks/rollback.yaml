title: Rolling changes
checks:
  - id: rolled-back
    summary: A service or a node failed its check after a change, and runs with its previous files again
    cause: The error before it says why. The hosts after it in the rollout were not restarted, and have their previous binaries too.
    fix: Fix that cause, and run the command again.
  - id: rollout-halted
    summary: A change failed on one host, and the nodes that were waiting did not get it
    cause: A change to the nodes goes to one of them, then to batches, and the first failure ends that.
    fix: Fix what failed on that host. If the fault is its alone, leave it out with `--limit`.
    unwaivable: always
  - id: rollback-unsafe
    summary: etcd, a kubelet or containerd failed after a change of minor version, and was not taken back
    cause: Once started, a newer one may have rewritten its data in a way that the older one cannot read.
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
  - id: rollout-plan
    summary: What a run would restart and drain, in order
    cause: A dry run ends with it. Hosts on one line go together.
    fix: Nothing. `serial` sets the size of the batches.
  - id: rollout-unfinished
    summary: A host's turn in a rollout has begun and has not ended
    cause: A run was stopped or killed, a drain was blocked, or a reboot failed.
    fix: Run that command again, or `up`. Either goes on with this host first.
  - id: node-unproven
    summary: Some things did not work on a node before its turn
    cause: What was already broken does not block a change, and so cannot show that the change hurts.
    fix: Nothing, if the run is a repair. Otherwise find the cause with `status`.
  - id: node-drain
    summary: A setting of the kubelet changes only on a node without pods
    cause: Running pods would keep the old CPU or memory policy, or lose their cgroups or logs.
    fix: Agree to the drain, or pass `--yes`.
  - id: node-heartbeat
    summary: After a change, the kubelet does not renew its Lease
    cause: It has lost its way to the API, or `nodeLeaseDurationSeconds` is so long that the node would turn NotReady.
    fix: Undo that setting.
  - id: node-port
    summary: After a change, NodePorts answer on none of the node's addresses
    cause: kube-proxy's `--nodeport-addresses` covers none of them.
    fix: Correct the range. If the node is to have no NodePorts, waive this.
  - id: pod-harmed
    summary: Pods that were ready before a change no longer are
    cause: The kubelet evicted or refused them, or their probes now fail.
    fix: Read `kubectl describe pod`. If they fail for a reason of their own, waive this.
  - id: registry-unreachable
    summary: After a change, a node cannot reach its proxy or a registry that it could reach before
    cause: A proxy, `no_proxy` or a mirror is wrong.
    fix: Correct it. If that registry is meant to go, waive this.
  - id: host-not-back
    summary: A host accepts no login after its reboot
    cause: It did not boot, has another address or host key, or needs longer than `--timeout`.
    fix: Look at its console, then run the same command again. If it is lost, run `remove-node`.
    unwaivable: always
  - id: maintenance-no-cluster
    summary: There is nothing to reboot or restart
    cause: A host has never been set up, or none within `--limit` runs that service.
    fix: Correct `--limit` or the service's name. `exec` needs no cluster.
