variable: metrics_server_enabled
releases: [metrics-server]
proof:
  what: "`kubectl top` to show every node"
  failure: metrics-server has no figures for a node
  fix: read `kubectl -n kube-system logs deployment/metrics-server`; its node must reach every kubelet's port
