title: Adding and removing hosts
checks:
  - id: host-departed
    summary: A Node or an etcd member is not in the inventory
    cause: Its host was taken out of the inventory, was added by other means, or came back after its removal.
    fix: List it again, or run `provision remove-node HOST`.
  - id: etcd-join
    summary: A host cannot become an etcd member now
    cause: etcd takes one new member at a time, and only while every voting member is up.
    fix: Bring up the member that the finding names, or remove it with `provision remove-node`.
  - id: etcd-member-removed
    summary: A host that was removed from etcd still has its old data
    cause: It was away when it was removed. etcd never takes a removed member back.
    fix: Wipe it with `provision remove-node HOST`; `up` then has it join afresh.
  - id: last-host
    summary: The last control-plane host or etcd member would be removed
    cause: The cluster's keys, API or data would go with it.
    fix: Add another with `up` first. `provision reset` takes the whole cluster down.
  - id: host-unknown
    summary: Neither the inventory nor the cluster has the host that remove-node was given
    cause: The name is mistyped, or the host has been removed already.
    fix: Give its name in the inventory, or that of its Node or etcd member.
  - id: host-in-use
    summary: Other hosts know no apiserver or etcd member but the one that is to be removed
    cause: The run of `up` that added the others did not reach them.
    fix: Run `up` on all hosts first.
  - id: host-not-wiped
    summary: A host that is being removed is running, and cannot be reached over SSH
    cause: It keeps its services and keys, and registers again when its kubelet restarts.
    fix: List it in the inventory and run `remove-node` again, or power it off for good.
