title: Adding and removing hosts
checks:
  - id: host-departed
    summary: A Node, an apiserver or an etcd member is not in the inventory
    cause: The inventory is an older one, or the host was taken out of it or added by other means. One that answers stops every command that changes hosts; one that does not is a warning.
    fix: List it again. If it is to go, run `provision remove-node HOST`.
  - id: etcd-join
    summary: A host cannot become an etcd member now
    cause: etcd takes one new member at a time, and only while every voting member is up.
    fix: Bring up the member that the finding names, or remove it with `provision remove-node`.
    unwaivable: once the etcd stage has begun
  - id: etcd-member-removed
    summary: A host that was removed from etcd still has its old data
    cause: It was away when it was removed. etcd never takes a removed member back, and the members have all that it has.
    fix: Run `provision remove-node HOST`; `up` then has it join afresh.
  - id: last-host
    summary: The last control-plane host or etcd member would be removed
    cause: The cluster's keys, API or data would go with it.
    fix: Add another with `up` first. To end the whole cluster, take a backup and run `provision reset`.
    unwaivable: always
  - id: host-unknown
    summary: Neither the inventory nor the cluster has the host that remove-node was given
    cause: The name is mistyped, or the host has been removed already.
    fix: Give its name in the inventory, or that of its Node or etcd member.
    unwaivable: always
  - id: host-in-use
    summary: Other hosts know no apiserver or etcd member but the one that is to be removed
    cause: The run of `up` that added the others did not reach them.
    fix: Run `up` on all hosts first.
    unwaivable: always
  - id: host-not-wiped
    summary: A host that is being removed is running, and cannot be reached over SSH
    cause: It keeps its services and keys. Its kubelet is barred from registering again.
    fix: List it in the inventory and run `remove-node` again, or power it off for good.
  - id: role-lost
    summary: A host runs daemons that its groups no longer give it
    cause: It was moved to another group. It would go on serving, and a control-plane host would keep the keys.
    fix: Put it back; or run `provision remove-node HOST`, and then `up`.
  - id: removal-unfinished
    summary: A Node is cordoned by a removal that has not ended
    cause: "`remove-node` was killed or failed after its drain had begun."
    fix: Run it again; or keep the host, with `kubectl uncordon`.
  - id: node-bar
    summary: The policy that bars a removed host does not take effect, or does not go
    cause: The admission plugin ValidatingAdmissionPolicy is off, or the apiserver does not answer.
    fix: Leave that plugin on, and run the command again.
  - id: node-name-reused
    summary: A new host takes the name of a removed one that was never wiped
    cause: The earlier machine's certificate is for that name, and would be accepted again.
    fix: Erase or keep off the earlier machine, or choose another name.
