title: etcd
signatures:
  - id: etcd-cluster-mismatch
    rank: cause
    summary: etcd members belong to different clusters
    cause: One kept a data folder from an earlier cluster, or was started alone as a new one.
    fix: Find the odd one with `etcdctl endpoint status`. It may hold writes that the others lack, so move its data folder aside and keep it; then remove that member and add it again.
    match:
      - "cluster ID mismatch"
  - id: etcd-member-lost
    rank: cause
    summary: The etcd cluster knows this member, but its data is gone or it was removed
    cause: A member cannot come back under its old identity with an empty data folder, or after its removal.
    fix: On a healthy member run `etcdctl member remove` and `member add`; start this one empty, with --initial-cluster-state=existing. `provision remove-node HOST` and then `provision up` do that.
    match:
      - "has already been bootstrapped"
      - "the member has been permanently removed from the cluster"
      - "Was the raft log corrupted, truncated, or lost"
  - id: etcd-initial-cluster
    rank: cause
    summary: etcd's name or peer URL does not agree with its list of members
    cause: "--name and --initial-advertise-peer-urls must appear in --initial-cluster, which must equal the real membership."
    fix: Compare those flags with `etcdctl member list`, and add a new member before starting it.
    match:
      - "couldn't find local name * in the initial cluster"
      - "--initial-cluster has * but missing from"
      - "but missing from --initial-cluster"
      - "member count is unequal"
      - "error validating peerURLs"
      - "--initial-cluster must include"
  - id: etcd-corrupt
    rank: cause
    summary: etcd's data is damaged
    cause: A power cut, a full disk or a copy of a running member left its files inconsistent.
    fix: Keep a copy of the data folder. With a quorum left, remove this member and add it anew; otherwise snapshot a member that is sound, or take the newest snapshot there is, and restore that.
    match:
      - "{walpb|wal|snap}: crc mismatch"
      - "failed to recover v3 backend from snapshot"
      - "recovering backend from snapshot error"
      - "freepages: failed to get all reachable pages"
      - "etcdserver: corrupt cluster"
      - "found data inconsistency with peers"
      - "wal: max entry size limit exceeded"
  - id: etcd-quota
    rank: cause
    summary: etcd's database has reached its quota
    cause: It refuses writes until space is freed and the alarm is cleared.
    fix: Run `etcdctl compact`, `defrag` and `alarm disarm`, and raise --quota-backend-bytes if it recurs.
    match:
      - "database space exceeded"
      - "alarm:NOSPACE"
      - "alarm NOSPACE raised"
  - id: etcd-downgrade
    rank: cause
    summary: etcd is older than its data or its cluster
    cause: An older binary replaced a newer one.
    fix: Put the newer version back.
    match:
      - "cluster cannot be downgraded"
      - "invalid downgrade; server version is lower"
  - id: etcd-slow
    rank: lead
    summary: etcd's disk or CPU is too slow
    cause: It syncs every write, and holds elections when it falls behind. A few such lines under load are harmless.
    fix: Put its data on an SSD that nothing else is busy with, and measure the fsync time.
    times: 3
    match:
      - "slow fdatasync"
      - "sync duration of * expected less than"
      - "leader is overloaded likely from slow disk"
      - "server is likely overloaded"
  - id: clock-skew
    rank: cause
    summary: The hosts' clocks differ
    cause: Certificates and leases depend on the time.
    fix: "Turn on time synchronisation on every host: `timedatectl set-ntp true`, or run ntpd or chrony."
    match:
      - "prober found high clock drift"
      - "the clock difference against peer * is too high"
      - "not yet valid: current time * is before"
  - id: etcd-peer-unreachable
    rank: symptom
    summary: This etcd member cannot reach another
    cause: The other is down, or TCP 2380 is blocked. That is normal until all have started.
    fix: Explain the other member's log, then test port 2380 between them.
    match:
      - ":2380: {connect: connection refused|getsockopt: connection refused|i/o timeout|connect: no route to host}"
    cleared:
      - "peer became active"
      - "became active"
      - "established TCP streaming connection"
  - id: etcd-no-leader
    rank: symptom
    summary: etcd has no leader, or does not answer in time
    cause: Fewer than a majority of its members reach each other, or their disks stall.
    fix: Start the missing members and open TCP 2380 between them. Do not delete any data folder.
    match:
      - "etcdserver: {no leader|request timed out}"
      - "failed to publish local member to cluster through raft"
    cleared:
      - "ready to serve client requests"
      - "elected leader"
  - id: etcd-unreachable
    rank: symptom
    summary: etcd cannot be reached
    cause: It is down, or the client has the wrong address. An apiserver cannot start without it.
    fix: Explain etcd's own log, and compare --etcd-servers with where it listens.
    match:
      - "{:2379|:4001}: {connect: connection refused|getsockopt: connection refused|connection refused|i/o timeout|connect: no route to host}"
      - "Error creating leases: error creating storage factory"
      - "Unable to create storage backend"
      - "etcd cluster is unavailable or misconfigured"
      - "[-]etcd failed"
    cleared:
      - "Serving securely on"
      - "ready to serve client requests"
