title: Backup and restore
checks:
  - id: backup-file
    summary: The backup cannot be written or read, or would replace something else
    cause: The folder is missing, full or not writable; or the name is taken by a folder or by a file that is no backup.
    fix: Name another file, or mend the folder.
    tested: recorded
  - id: backup-source
    summary: The hosts cannot give a backup
    cause: They hold no cluster, no etcd member answers, or none has room to hold its snapshot for a moment.
    fix: Start one member, or free some space on it.
    tested: lab
  - id: backup-quorum
    summary: etcd has no leader, so a snapshot may lack the last writes
    cause: Most members are down, or cannot reach each other.
    fix: Bring them back. If they are lost, waive this check to save what the survivor has.
    tested: lab
  - id: backup-written
    summary: A backup was written and read back
    cause: It names the cluster, the revision, and where an earlier backup of that name was kept.
    fix: Keep a copy away from the cluster, and guard it like the cluster's keys.
    tested: lab
  - id: backup-format
    summary: The file is not a backup that this provision can read
    cause: It is some other file, such as a bare etcd snapshot, or a newer provision made it.
    fix: Name a file that `backup` wrote, or update provision.
    tested: recorded
  - id: backup-damaged
    summary: The backup fails its checksums
    cause: It was cut short, or its bytes changed after it was made.
    fix: Copy it again, or use another backup.
    tested: lab
  - id: restore-unfinished
    summary: A restore was begun and has not been finished
    cause: It failed or was killed before the restored etcd served, so members may hold data of different times.
    fix: Run the restore again.
    tested: lab
