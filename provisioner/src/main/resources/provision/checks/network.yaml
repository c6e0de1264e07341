title: Network
checks:
  - id: port-blocked
    summary: One host cannot reach a port of another that the cluster needs
    cause: >-
      A host's rules or a security group close the port, or the address is on a network that the peer cannot reach. It is a warning for a path that a running cluster can do without: 10250 from a worker, or 2379 from an etcd member.
    fix: Allow the port between the hosts that the finding names. For firewalld or ufw, set `manage_firewall`. For a wrong network, set `ip` or `access_ip`.
  - id: port-untested
    summary: A path between hosts could not be tested
    cause: The target has no program that can listen, is outside `--limit` with nothing listening, has a service that is just starting, or has a firewall that `prepare` is yet to open.
    fix: Install perl, python or nc on the target, or make sure by other means that the path is open.
  - id: route-overlap
    summary: The pod range or the Service range overlaps a host's routes
    cause: Traffic for machines in the shared part would go to pods or Services. It is a warning when a wider route merely contains the range, or the cluster already runs with it.
    fix: Set `kube_pods_subnet` or `kube_service_addresses` to a range that no host has a route to.
  - id: mtu-mismatch
    summary: The nodes' links differ in MTU
    cause: Pods take their MTU from their node's link. A packet that is too large for the receiver is lost, so pings pass and transfers hang.
    fix: Give every node's link the same MTU.
  - id: subnet-mismatch
    summary: host-gw or routes is asked for, and the nodes are not on one subnet
    cause: Both use the other node as the next hop to its pods, which works only without a router in between.
    fix: Use flannel's `vxlan` back end, or set `ip` to addresses on a shared subnet.
  - id: forward-closed
    summary: An iptables rule refuses forwarded packets before the pod network's rules
    cause: Some images, and iptables-services, end FORWARD with a REJECT. flanneld and pod-routes append their rules behind it. The rules that are loaded at boot count too.
    fix: Delete the rule, or accept the pod range above it, both now and in the saved rules.
  - id: iptables-mixed
    summary: Both iptables back ends are in use
    cause: The kernel applies legacy and nft rules alike. kube-proxy writes to one, and cannot see or override a drop in the other.
    fix: Remove the rules of the back end that `iptables` does not use, or switch to it with update-alternatives and reboot.
