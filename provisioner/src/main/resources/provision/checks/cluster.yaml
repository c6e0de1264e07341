title: The cluster as a whole
checks:
  - id: init-unsupported
    summary: The host's init system is neither systemd nor upstart
    cause: Often it is a container with sshd as its first process.
    fix: Use a host that boots with systemd or upstart; in a container, start /sbin/init.
    unwaivable: always
  - id: tool-missing
    summary: A tool that provision or Kubernetes needs is not on the host
    cause: Minimal images leave out tools such as ip and iptables.
    fix: Set install_packages to true, or install the packages that the finding names.
    unwaivable: for sha256sum, base64 or stat
  - id: host-address
    summary: The host has no address that the cluster can use
    cause: "`ip` or `flannel_interface` names something that the host does not have, or all of its addresses are on other hosts too."
    fix: Set `ip` to an address that is on one of the host's interfaces. An address behind NAT goes in `access_ip`.
    unwaivable: always
  - id: host-format
    summary: The host was set up by a newer provision
    cause: Its records in /var/lib/provision have a format that this version does not know.
    fix: Update provision.
    unwaivable: always
  - id: cluster-foreign
    summary: The host belongs to another cluster
    cause: It records another cluster's id, or holds Kubernetes keys that another installer made. Often an address in the inventory is wrong.
    fix: Correct the inventory, or remove the other cluster from the host with the tool that made it.
    unwaivable: except in `reset`
  - id: etcd-data-foreign
    summary: The etcd data folder holds data that provision did not make
    cause: etcd would come up as a member of that other cluster.
    fix: Point etcd_data_dir at an empty folder, or move the old data away.
    unwaivable: on a host that provision has never set up
  - id: cluster-keys
    summary: The cluster's keys are lost, or differ between control-plane hosts
    cause: Hosts were set up with CAs and keys that no control-plane host holds now. New ones would lock out every node and make Secrets unreadable.
    fix: Put /etc/kubernetes/pki back from another control-plane host or a copy, or `restore` a backup.
    unwaivable: always
  - id: control-plane-unreachable
    summary: No control-plane host with the cluster's keys was reached
    cause: Even a run limited to workers reads the keys from the control plane.
    fix: Make a control-plane host reachable.
    unwaivable: always
  - id: cluster-setting
    summary: A setting that is fixed for a cluster's life has changed
    cause: Address ranges, the DNS domain, the network plugin, node names and etcd's data folder are built into running pods and stored objects.
    fix: Set it back, or build a new cluster.
  - id: encryption-keys-differ
    summary: The control-plane hosts have different keys in your own encryption configuration
    cause: A new key reached only some of them. What one apiserver writes, another may be unable to read.
    fix: Add the missing keys to each copy, drop none, and restart the apiservers.
  - id: etcd-data-lost
    summary: An etcd member that has run before has no data
    cause: Its data folder was deleted, or its disk is not mounted. The others count on what it stored, so it cannot start empty.
    fix: Mount the folder. If the other members hold a quorum, `up --skip-check etcd-data-lost` has it join afresh; if not, back up a surviving member and restore that.
  - id: version-change
    summary: The binaries are of another minor version than the cluster runs
    cause: A minor upgrade needs a backup, skew checks and drained nodes, and often cannot be undone.
    fix: Run `upgrade`, or set the version or artifacts_dir back to the minor version that the cluster runs.
  - id: artifact-missing
    summary: A binary or image is not on your machine
    cause: artifacts_dir lacks a file that a host's roles need, or a path under artifacts is wrong.
    fix: Put the file there; or remove the setting, to download the release.
    unwaivable: always
  - id: stage-order
    summary: A stage needs an earlier one that has not been done
    cause: With --stage, --limit or retry, the hosts are asked whether the stages left out have their files and running services.
    fix: Run those stages too, or all of `up`.
  - id: probe-failed
    summary: Something that a change depends on could not be observed
    cause: A command on the host failed or did not end in time. Nothing is changed on a guess.
    fix: Fix what the quoted message names.
    unwaivable: once the stages have begun
  - id: change-failed
    summary: A change could not be made
    cause: A command on the host failed, or a file arrived with another checksum. Files are replaced whole or not at all.
    fix: Fix what the quoted message names, and retry.
    unwaivable: always
  - id: state-folder-foreign
    summary: The hosts are not in the state folder's cluster
    cause: An address now leads to another cluster, or the cluster was built anew from another folder.
    fix: Correct the inventory, or give another --state-dir. Waived, it ties the folder to the cluster of the hosts.
  - id: version-older
    summary: The inventory has an older version than a host runs
    cause: It is often an older copy of the inventory. `up` asks before it goes back.
    fix: Use the current inventory; or agree, at the question or with --yes.
  - id: etcd-alarm
    summary: A rollout passed an alarm of etcd that was there before it
    cause: The change may be the fix. NOSPACE is disarmed once every member has room.
    fix: Raise quota-backend-bytes on all members, or compact and defragment.
