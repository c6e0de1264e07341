title: Before and after each stage
checks:
  - id: service-unhealthy
    summary: A daemon dies, or never turns ready
    cause: The finding names the first service in the chain that is down, and quotes its own log.
    fix: Fix what the log names, and retry.
    unwaivable: when a daemon dies while a stage runs
  - id: leader-restarted
    summary: The controller manager or scheduler lost its lease during the run, and runs again
    cause: A leader exits when it cannot renew its lease, as when an etcd member falls silent.
    fix: Nothing, if a host has just failed. If it recurs, read the logs of the apiserver and etcd.
  - id: start-race
    summary: An apiserver exited at its first start, and runs again
    cause: Apiservers that start together on an empty etcd race to create the record of Service addresses, and the loser exits.
    fix: Nothing.
  - id: process-flags
    summary: A daemon runs with other flags than the inventory's
    cause: A drop-in or another unit file overrides the one that provision wrote.
    fix: Remove the override, and put its flags in the inventory.
  - id: etcd-members
    summary: etcd's members are not those of the inventory
    cause: A member's address changed, its host left the etcd group, or etcd refused a change of members.
    fix: Put the inventory back, or run `provision remove-node` on that host and then `up`.
    unwaivable: when etcd refuses a change of members
  - id: etcd-quorum
    summary: etcd has no quorum, or would lose it by a member's restart or removal
    cause: Other members are down, so this one was left as it is.
    fix: Bring those members back first, or remove the ones that are gone for good.
    unwaivable: for a change of etcd's members
  - id: apiserver-last
    summary: The only ready apiserver would be restarted
    cause: The other apiservers are down, so this one was left running as it is.
    fix: Bring another one back first, or accept the outage with --skip-check apiserver-last.
    unwaivable: in `remove-node`
  - id: certificate-names
    summary: The apiserver's certificate lacks a name
    cause: Clients that use that name would refuse the connection.
    fix: Run the certs and control-plane stages. A certificate of your own needs the same names.
  - id: apiserver-endpoints
    summary: The kubernetes Service does not list an apiserver
    cause: Pods find the API through that Service. --endpoint-reconciler-type=none leaves it empty.
    fix: Remove that flag, or read the apiserver's log.
  - id: node-not-ready
    summary: A node does not turn Ready, or gets no pod range
    cause: The finding quotes the node's condition and the kubelet's log.
    fix: Fix what they name.
    unwaivable: when the routes network finds a node without a pod range
  - id: node-address
    summary: A node reports another address than it was given
    cause: Usually two machines use the same node name.
    fix: Stop the kubelet on the other machine.
  - id: node-pressure
    summary: A node is short of memory, disk or process ids
    cause: Past an eviction threshold, the kubelet refuses and evicts pods. In a rollout, a pressure that is new halts it.
    fix: Free some, or lower evictionHard in kubelet_config.
    unwaivable: where it halts a rollout
  - id: flannel-lease
    summary: flanneld has no lease on its node's pod range
    cause: It cannot read its Node, or the range lies outside kube_pods_subnet.
    fix: Fix what flanneld's log names.
  - id: pod-routes
    summary: A host has no route to some nodes' pods
    cause: flanneld or pod-routes could not add it, or it went with a deleted flannel.1; or, with static routes, the host was outside --limit when a node joined.
    fix: Fix what the service's log names, or run `up` without --limit.
  - id: pod-network-none
    summary: The cluster has no pod network yet
    cause: kube_network_plugin is none, so nodes stay NotReady until you install one.
    fix: Apply your plugin's manifest, then run `up --stage verify`.
  - id: pod-not-running
    summary: CoreDNS or a test pod does not start
    cause: The finding quotes the pod's state and its last warning.
    fix: Fix what they name.
  - id: kubelet-unreachable
    summary: The apiserver cannot reach a kubelet
    cause: kubectl exec and logs go from the apiserver to the kubelet's port on the node, by default TCP 10250.
    fix: Open that port from the control-plane hosts.
  - id: pod-traffic
    summary: Pods cannot reach pods on another node
    cause: A firewall drops the overlay's packets or forwarded ones, or a cloud checks source addresses. Where pings pass over vxlan and TCP or UDP does not, checksum offload may be broken, as under VMware or behind NAT.
    fix: Open UDP 8472 for vxlan; let the pod range through for host-gw and routes. For checksums, run `ethtool -K flannel.1 tx-checksum-ip-generic off` on every node, and keep it with a udev rule, since each boot makes flannel.1 anew.
  - id: pod-mtu
    summary: Full-size packets between pods are lost
    cause: The network between the nodes carries less than their interfaces' MTU. Small requests work and large ones hang.
    fix: Lower the interfaces' MTU.
  - id: service-traffic
    summary: A Service cannot be reached
    cause: kube-proxy's rules are missing or bypassed, or the host has no route that covers the Service range.
    fix: Read kube-proxy's log, and check the host's default route.
  - id: dns-lookup
    summary: Pods cannot resolve a Service's name
    cause: CoreDNS cannot read the API, or UDP 53 does not pass between pods.
    fix: Read CoreDNS's log.
