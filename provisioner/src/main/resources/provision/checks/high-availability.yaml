title: High availability
checks:
  - id: load-balancer
    summary: "`loadbalancer_apiserver` does not lead to this cluster's apiservers"
    cause: Its name does not resolve, it is down, it has no back ends, or it ends TLS itself. No worker is pointed at it until it works.
    fix: Have it forward plain TCP to port 6443 of every control-plane host.
    tested: lab
  - id: kubeconfig-no-cluster
    summary: There are no credentials to fetch
    cause: No control-plane host that was reached holds the keys of a cluster that provision made.
    fix: Check the inventory's addresses, or build the cluster with `up`.
    tested: lab
  - id: kubeconfig-no-server
    summary: The kubeconfig was written, but no apiserver is ready
    cause: The apiservers are down, or etcd has lost its quorum.
    fix: Run `status`, which names the cause.
    tested: lab
