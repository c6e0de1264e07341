title: The pod network, kube-proxy and DNS
signatures:
  - id: bridge-netfilter
    rank: cause
    summary: br_netfilter is not loaded, or bridged traffic bypasses iptables
    cause: Services and flanneld depend on it.
    fix: Run `modprobe br_netfilter`, set net.bridge.bridge-nf-call-iptables=1, and keep both across boots.
    match:
      - "Failed to check br_netfilter"
      - "bridge-nf-call-iptables{ does not exist| contents are not set to 1|: No such file}"
    unless:
      - "[WARNING"
  - id: ip-forward
    rank: cause
    summary: IP forwarding is off
    cause: A node routes its pods' traffic.
    fix: Set net.ipv4.ip_forward=1 in /etc/sysctl.d, and run `sysctl --system`.
    match:
      - "ip_forward contents are not set to 1"
  - id: flannel-pod-cidr
    rank: cause
    summary: The node has no pod range
    cause: The controller manager is down, or was not told to allocate ranges.
    fix: Give it --allocate-node-cidrs=true and --cluster-cidr (kubeadm's --pod-network-cidr).
    match:
      - "pod cidr not assigned"
    cleared:
      - "Wrote subnet file"
  - id: flannel-range
    rank: cause
    summary: flannel's network does not contain the node's pod range
    cause: Its net-conf.json and the cluster were given different ranges.
    fix: Set Network in net-conf.json to the cluster's pod range, and restart flannel.
    match:
      - "specified in the flannel net config doesn't contain"
  - id: flannel-interface
    rank: cause
    summary: flanneld cannot choose an interface
    cause: The host has no default route, or lacks the interface that was named.
    fix: Set flannel_interface (--iface) to one that reaches the other nodes.
    match:
      - "Failed to find {any valid interface to use|interface to use that matches}"
      - "failed to get default interface"
      - "error looking up interface"
  - id: flannel-vxlan
    rank: cause
    summary: The kernel cannot make flannel's VXLAN device
    cause: The vxlan module is missing.
    fix: Install the kernel's extra modules and run `modprobe vxlan`, or use host-gw.
    match:
      - "{Error registering|failed to register} network: {operation not supported|failed to create vxlan*not supported}"
  - id: flannel-config
    rank: cause
    summary: flanneld finds no network configuration in etcd
    cause: The key was never written, is under another prefix, or was written with the other etcd API version.
    fix: Write PREFIX/config with the API that this flanneld uses, or use --kube-subnet-mgr.
    match:
      - "{Couldn't fetch|failed to retrieve} network config*{Key not found|config not found}"
  - id: flannel-not-started
    rank: symptom
    summary: flannel has not written subnet.env on this node
    cause: Pods get no address until flanneld has a lease.
    fix: Explain flanneld's log on this node.
    match:
      - "/run/flannel/subnet.env: no such file"
  - id: cni-stale-bridge
    rank: cause
    summary: The pod bridge has an address from another range
    cause: An earlier cluster or pod range left it behind.
    fix: Drain the node, run `ip link delete cni0`, and restart the runtime.
    match:
      - "already has an IP address different from"
  - id: cni-plugin-missing
    rank: cause
    summary: A CNI plugin is not installed
    cause: The network configuration names a program that is not in the plugin folder.
    fix: Put the CNI plugins in /opt/cni/bin, or remove the stale file from /etc/cni/net.d.
    match:
      - "failed to find plugin * in path"
  - id: cni-addresses
    rank: cause
    summary: The node has no pod addresses left
    cause: Its block is full, often of leases for pods that are long gone.
    fix: Remove the leases of vanished containers from /var/lib/cni/networks.
    match:
      - "no IP addresses available in {range|network}"
  - id: cni-not-ready
    rank: symptom
    summary: The node has no pod network yet
    cause: This is normal until the network plugin has started.
    fix: If it lasts, install a network plugin or explain its log, and look in /etc/cni/net.d.
    match:
      - "cni plugin not initialized"
      - "cni config uninitialized"
      - "No networks found in /etc/cni"
      - "No CNI configuration file in"
    cleared:
      - "just became ready"
      - "NodeReady"
      - "Updating runtime config through cri with podcidr"
  - id: iptables-unusable
    rank: cause
    summary: iptables does not work on this kernel
    cause: A module is missing, often after a kernel update without a reboot, or the legacy and nft back ends are mixed.
    fix: Reboot into the installed kernel, and use one back end throughout (`update-alternatives --config iptables`).
    match:
      - "can't initialize iptables table"
      - "Failed to initialize nft: Protocol not supported"
      - "iptables is not {supported|available} {for primary|on this host}"
      - "Couldn't load {match|target}"
      - "is incompatible, use 'nft' tool"
    unless:
      - "ip6tables"
  - id: dns-loop
    rank: cause
    summary: CoreDNS forwards queries to itself
    cause: The node's resolv.conf names a loopback resolver, such as systemd-resolved's 127.0.0.53.
    fix: Set the kubelet's resolvConf to /run/systemd/resolve/resolv.conf, or forward to a real server. Keep the loop plugin.
    match:
      - "plugin/loop: {Loop|Seen}"
      - "Forwarding loop detected in"
  - id: dns-upstream
    rank: cause
    summary: CoreDNS cannot reach its upstream resolver
    cause: Pod traffic does not leave the node, or the resolver is down.
    fix: Query that resolver from the node and from a pod, and check the firewall and masquerading.
    times: 2
    match:
      - "plugin/errors:*:53: {i/o timeout|read: no route to host|read: connection refused|connect: network is unreachable}"
    unless:
      - "HINFO"
  - id: dns-api
    rank: symptom
    summary: CoreDNS cannot read Services from the apiserver
    cause: It goes through the kubernetes Service, so kube-proxy and the pod network must work.
    fix: Explain kube-proxy's log on that node, and check its firewall.
    match:
      - "Still waiting on: kubernetes"
      - "starting server with unsynced Kubernetes API"
      - "Plugins not ready: kubernetes"
    cleared:
      - "CoreDNS-1"
