# kube-router, with nothing on but its firewall. Upstream's manifests all install its own pod network, so the objects are ours.
variable: enable_network_policy
images: [kube-router]
netfilter: [ip_set, xt_set, xt_physdev, xt_NFLOG, xt_limit]
ports:
  - {tcp: 20244, for: kube-router's health}
proof:
  what: a NetworkPolicy to hold
  failure: a NetworkPolicy is not enforced as it is written
  fix: read the log of the enforcer's pod on that node, in kube-system (kube-router, cilium or calico-node); if the node's address has changed, delete that pod
