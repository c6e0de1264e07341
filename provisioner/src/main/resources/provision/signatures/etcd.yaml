title: etcd
signatures:
  - id: etcd-cluster-mismatch
    rank: cause
    summary: etcd members belong to different clusters
    cause: One kept a data folder from an earlier cluster, or was started alone as a new one.
    fix: Find the odd one with `etcdctl endpoint status --cluster`. It may hold writes that the others lack, so move its data folder aside and keep it; then remove that member and add it again.
    match:
      - "cluster ID mismatch"
      - "ignored streaming request; ID mismatch"
  - id: etcd-member-lost
    rank: cause
    summary: The etcd cluster knows this member, but its data is gone or it was removed
    cause: A member cannot come back under its old identity with an empty data folder, or after its removal.
    fix: On a healthy member run `etcdctl member remove` and `member add`; start this one empty, with --initial-cluster-state=existing. `provision remove-node HOST` and then `provision up` do that.
    match:
      - "has already been bootstrapped"
      - "the member has been permanently removed from the cluster"
      - "Was the raft log corrupted, truncated, or lost"
      - "tocommit(*) is out of range"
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
      - "unmatched member while checking PeerURLs"
      - "Peer URLs already exists"
      - "has duplicate url"
      - "failed to resolve * to match --initial-cluster"
  - id: etcd-corrupt
    rank: cause
    summary: etcd's data is damaged
    cause: A power cut, a full disk or a copy of a running member left its files inconsistent.
    fix: Keep a copy of the data folder. With a quorum left, remove this member and add it anew; otherwise snapshot a member that is sound, or take the newest snapshot there is, and restore that.
    match:
      - "{walpb|wal|snap}: crc mismatch"
      - "failed to recover v3 backend from snapshot"
      - "recovering backend from snapshot error"
      - "etcdserver: corrupt cluster"
      - "found data inconsistency with peers"
      - "wal: max entry size limit exceeded"
      - "wal: file not found"
      - "cannot use none as id"
      - "{wal|walpb}: *{snapshot not found|snapshot mismatch|slice bounds out of range}"
      - "failed to {read|open} WAL*{unexpected EOF|proto:}"
      - "database file (*) of the backend is missing"
      - "does not match with snapshot (index"
      - "checkInitialHashKV failed"
      - "alarm:CORRUPT"
      - "snapshot missing hash"
      - "failed to unmarshal mvccpb"
      - "cannot unmarshal event"
      - "Both member and proxy directories exist"
  - id: etcd-quota
    rank: cause
    summary: etcd's database has reached its quota
    cause: It refuses writes until space is freed and the alarm is cleared.
    fix: Run `provision defrag`, which compacts, defragments and disarms the alarm. Raise --quota-backend-bytes if it recurs.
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
    times: 2
    match:
      - "slow fdatasync"
      - "sync duration of * expected less than"
      - "leader is overloaded likely from slow disk"
      - "server is likely overloaded"
      - "leader failed to send out heartbeat on time"
      - "failed to send out heartbeat on time"
      - "waiting for ReadIndex response took too long"
  - id: clock-skew
    rank: cause
    summary: A host's clock is wrong, or the hosts' clocks differ
    cause: Certificates and leases depend on the time.
    fix: "Turn on time synchronisation on every host: `timedatectl set-ntp true`, or run ntpd or chrony."
    explains: [api-unauthorized]
    match:
      - "prober found high clock drift"
      - "the clock difference against peer * is too high"
      - "not yet valid: current time * is before"
      - "token is not valid yet"
      - "token used before issued"
      - "System clock {wrong by|was stepped by} -"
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
      - "Unable to create storage backend"
      - "etcd cluster is unavailable or misconfigured"
      - "[-]etcd failed"
      - "Error creating leases"
    cleared:
      - "Serving securely on"
      - "ready to serve client requests"
  - id: etcd-corrupt
    headline: etcd's database file is damaged
    match:
      - "invalid page type"
      - "invalid freelist page"
      - "Page expected to be"
      - "page * already freed"
      - "freepages: failed to get all"
      - "invalid database"
      - "both meta pages are invalid"
      - "file size too small"
    within:
      - "etcd["
      - "go.etcd.io/etcd"
      - "etcdserver"
      - "etcdmain"
      - "member/snap"
    explains: [program-panic]
  - id: etcd-corrupt
    headline: etcd crashed in its database file, which is likely damaged
    general: true
    match:
      - "bbolt.(*"
    within:
      - "etcd["
      - "go.etcd.io/etcd"
      - "etcdserver"
      - "etcdmain"
      - "member/snap"
  - id: etcd-learners
    rank: cause
    summary: etcd counts more learners than it allows
    cause: etcd 3.5 before 3.5.20 did not store a learner's promotion where 3.6 reads it, so after that upgrade voting members count as learners again. Otherwise a second member was added while one was still a learner.
    fix: After an upgrade, go back to 3.5.20 or later on every member, and then to 3.6. Otherwise promote or remove the learner that `etcdctl member list` shows.
    match:
      - "too many learner members in cluster"
  - id: etcd-v2-data
    rank: cause
    summary: etcd holds data of the v2 API, which this version refuses
    cause: Something, such as an old flannel, wrote keys through that API.
    fix: Go back to 3.5, move or delete the v2 keys, and check with `etcdutl check v2store` before the upgrade.
    match:
      - "disallowed custom content in v2store"
      - "illegal v2store content"
  - id: etcd-locked
    rank: cause
    summary: Another process has locked the database
    cause: A second copy of the daemon runs with the same folder.
    fix: Find it with `fuser -v` on the file, and stop one of the two.
    match:
      - "db file is flocked by another process"
      - "another etcd process is using"
      - "waiting for response from boltdb open"
      - "fileutil: file already locked"
    cleared:
      - "opened backend db"
    unless:
      - "failed to lock file"
      - "purge"
  - id: etcd-join-unreachable
    rank: cause
    summary: A new etcd member finds no cluster to join
    cause: It is told that the cluster exists, and none of the peers that it lists answers.
    fix: Start the other members and open TCP 2380 to them. For a first start, use --initial-cluster-state=new.
    match:
      - "cannot fetch cluster info from peer urls"
    unless:
      - "x509"
  - id: etcd-change-refused
    rank: cause
    summary: etcd refuses a change of members that would cost its quorum
    cause: A listed member is down, or has never started.
    fix: Bring that member back or remove it, then repeat the change.
    match:
      - "etcdserver: unhealthy cluster"
      - "re-configuration failed due to not enough started members"
  - id: etcd-request-size
    rank: cause
    summary: An object is larger than etcd takes
    cause: etcd limits a request to 1.5 MiB by default.
    fix: Make the object smaller, or keep its data outside the API.
    match:
      - "etcdserver: request is too large"
      - "Request entity too large: limit is"
      - "trying to send message larger than max"
  - id: etcd-downgrade
    match:
      - "cannot downgrade storage"
      - "version * is not supported*storage schema"
  - id: file-denied
    headline: etcd's data folder is open to others
    cause: Some versions insist on mode 700.
    fix: Run `chmod 700` on it.
    general: true
    match:
      - "the recommended permission is -rwx------"
      - "exist, but the permission is"
  - id: binary-architecture
    headline: This etcd does not support this CPU
    cause: Versions before 3.5 refuse arm64 unless told otherwise.
    fix: Use a newer etcd, or set ETCD_UNSUPPORTED_ARCH.
    match:
      - "etcd on unsupported platform without ETCD_UNSUPPORTED_ARCH"
      - "Refusing to run etcd on unsupported architecture"
  - id: etcd-slow
    match:
      - "slow fdatasync"
      - "apply request took too long"
    needs:
      - "leaderelection lost"
      - "Leader election lost"
      - "etcdserver: request timed out"
      - "PostStartHook"
    unless:
      - "ms,expected-duration"
  - id: component-flag
    headline: etcd is told to listen on $1, which has no IP address
    cause: It binds addresses and not names, and an empty variable leaves the host out.
    fix: Put the host's address into the listen URLs.
    match:
      - "expected IP in URL for binding (*)"
  - id: etcd-went-back
    rank: lead
    summary: Clients have seen a newer revision than etcd now has
    cause: etcd was restored from a snapshot without raising its revision.
    fix: Restart the apiservers, the controllers and the kubelets; restore with --bump-revision and --mark-compacted.
    times: 2
    match:
      - "Too large resource version"
  - id: etcd-cluster-mismatch
    headline: This etcd member does not know the members that call it
    cause: It was started as a new cluster when it should have joined, or has an old data folder.
    fix: Move its data folder aside and keep it. Remove the member, add it again, and start it with --initial-cluster-state=existing.
    times: 3
    match:
      - "failed to find {member * in cluster|remote peer in cluster}"
    cleared:
      - "became active"
      - "added member"
  - id: etcd-no-leader
    rank: cause
    headline: etcd has no quorum, because its other members cannot be reached
    cause: They are down, or TCP 2380 is blocked. "No route to host" for a host that is up is a firewall's answer.
    fix: Start the missing members and open TCP 2380 between them. Do not delete any data folder.
    times: 2
    match:
      - ":2380: {connect: connection refused|i/o timeout|connect: no route to host}"
    needs:
      - "etcdserver: {no leader|request timed out}"
      - "failed to publish local member"
      - "start operation timed out"
    cleared:
      - "elected leader"
      - "ready to serve client requests"
      - "became active"
    explains: [etcd-peer-unreachable, leader-lost, unit-timeout]
  - id: etcd-v2-data
    headline: A client uses etcd's v2 API, which is off
    cause: etcd has it off since 3.4, and not at all since 3.6.
    fix: Upgrade the client, or let flanneld use the Kubernetes API (--kube-subnet-mgr).
    match:
      - "client: response is invalid json"
  - id: etcd-auth
    rank: cause
    summary: etcd refuses a client that has no user or no rights
    cause: Authentication is enabled in etcd.
    fix: Give the client a user with a role, or a certificate whose common name is such a user.
    match:
      - "etcdserver: {user name is empty|permission denied|authentication failed}"
