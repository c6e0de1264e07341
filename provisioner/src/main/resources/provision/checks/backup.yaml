title: Backup and restore
checks:
  - id: backup-file
    summary: The backup cannot be written or read, or would replace something else
    cause: The folder is missing, full or not writable; or the name is taken by a folder or by a file that is no backup.
    fix: Name another file, or fix the folder.
    unwaivable: always
  - id: backup-source
    summary: The hosts cannot give a backup
    cause: They hold no cluster, no etcd member answers, or none has room to hold its snapshot for a moment.
    fix: Start one member, or free some space on it.
    unwaivable: always
  - id: backup-quorum
    summary: etcd has no leader, so a snapshot may lack the last writes
    cause: Most members are down, or cannot reach each other.
    fix: Bring them back. If they are lost, waive this check to save what the survivor has.
  - id: backup-written
    summary: A backup was written and read back
    cause: The finding names the cluster, the revision, and where an earlier backup of that name was kept.
    fix: Keep a copy away from the cluster, and guard it like the cluster's keys.
  - id: backup-format
    summary: The file is not a backup that this provision can read
    cause: It is some other file, such as a bare etcd snapshot, or a newer provision made it.
    fix: Name a file that `backup` wrote, or update provision.
    unwaivable: always
  - id: backup-damaged
    summary: The backup fails its checksums
    cause: It was cut short, or its bytes changed after it was made.
    fix: Copy it again, or use another backup.
    unwaivable: always
  - id: restore-unfinished
    summary: A restore was begun and has not been finished
    cause: It failed or was killed before every member had the backup's data, so members may hold data of different times.
    fix: Run the restore again.
  - id: backup-foreign
    summary: The backup is of another cluster than the host
    cause: The file or the inventory is the wrong one, or `up` has built a new cluster on the hosts.
    fix: Check both. To give the hosts to the backup's cluster, back up their own and `reset` them.
    unwaivable: always
  - id: backup-setting
    summary: A network setting or a key's flag is not what the backup's data has
    cause: Services and nodes keep their addresses in the data, and Secrets open only with their key.
    fix: Set it to the value that the finding names.
  - id: backup-version
    summary: The backup is of another minor version of Kubernetes or etcd
    cause: An older version may not read the data, and a newer one is reached through `upgrade`.
    fix: Restore with the backup's versions.
  - id: restore-hosts
    summary: A restore lacks a host, or leaves one as it is
    cause: An etcd or control-plane host is away or outside --limit, and could go on serving the old data.
    fix: Include it; or take it out of the inventory, and keep it off.
    unwaivable: always
  - id: restore-space
    summary: There is no room to unpack the snapshot
    cause: A member needs twice the snapshot's size and 192 MiB beside its present data.
    fix: Free some space under etcd_data_dir.
  - id: restore-tool
    summary: etcdutl is missing
    cause: From etcd 3.6 only etcdutl unpacks a snapshot.
    fix: Take it from etcd's release archive, and put it in artifacts_dir.
    unwaivable: always
  - id: restore-revision
    summary: The restored etcd is at a lower revision than it should be
    cause: An older etcdctl cannot raise it, so clients may keep what they last saw; or etcd found no data.
    fix: Restart the pods that watch the API.
  - id: restore-kept
    summary: A restore moved earlier data or keys aside
    cause: It deletes neither.
    fix: Delete the folders that the finding names, once you are sure of the restored cluster.
  - id: restore-done
    summary: Every etcd member has the backup's data
    cause: The remaining stages are those of `up`.
    fix: Should one of them fail, fix the cause and run `up`.
  - id: restore-stale-node
    summary: The backup has a Node that is not in the inventory
    cause: The host was lost, removed or renamed after the backup.
    fix: Delete the Node, or add its host to the inventory.
  - id: restore-undo
    summary: How to undo a restore, or why nothing would
    cause: A restore first backs up the data that it replaces, if a member can give it.
    fix: Run the command that the finding names. Waive this to restore although the backup failed.
  - id: backup-kms
    summary: A backup lacks a key that is in a key management service
    cause: Your encryption configuration has a kms provider.
    fix: Keep that key, and run its plugin before a restore.
  - id: backup-pruned
    summary: An older backup was deleted
    cause: The folder held more of this cluster's than `--keep` allows.
    fix: Raise `--keep` to hold more.
  - id: backup-key
    summary: The key does not encrypt or open the backup
    cause: It is no key of age, or another than the backup's. For a host's snapshot, the control plane has lost the keys.
    fix: Give `--encrypt-to` a public key, and `--identity` the file of its private key.
    unwaivable: always
  - id: restore-lets-back
    summary: A restore lets revoked kubeconfigs or rotated keys back in
    cause: The backup is older than the revocation or the rotation.
    fix: Repeat that after the restore.
  - id: snapshot-stale
    summary: An etcd host is not taking its snapshots
    cause: The newest is more than 25 hours old, or the last try failed, as for want of room.
    fix: Run `sh /etc/kubernetes/take-snapshot` on it, which takes one or says why not.
  - id: etcd-defragmented
    summary: etcd's members were defragmented
    cause: With fewer than three members, a warning says beforehand that the API will pause.
    fix: None is needed.
  - id: etcd-still-full
    summary: etcd is at its quota even after `defrag`
    cause: The objects themselves fill it, or a member was left out with `--limit`.
    fix: Delete objects and run `defrag` again, or raise the quota in `etcd_extra_args` and run `up`.
    unwaivable: always
