title: High availability
checks:
  - id: api-proxy
    summary: A worker's HAProxy does not run, or finds no apiserver ready
    cause: Its image is missing or unfit, its ports are taken, the kubelet has no folder for static pods, or the worker reaches no apiserver.
    fix: Fix what the quoted log or health check names, then run `up`.
  - id: api-proxy-degraded
    summary: A worker's HAProxy has marked an apiserver down
    cause: That apiserver or its host is down, or a firewall lies between. The worker uses the others.
    fix: Bring it back, open TCP port 6443 to the worker, or remove the host with `remove-node`.
  - id: load-balancer
    summary: "`loadbalancer_apiserver` does not lead to this cluster's apiservers"
    cause: Its name does not resolve, it is down, it has no back ends, or it ends TLS itself. No worker is pointed at it until it works.
    fix: Have it forward plain TCP to port 6443 of every control-plane host.
  - id: kubeconfig-no-cluster
    summary: There are no credentials to fetch
    cause: No control-plane host that was reached holds the keys of a cluster that provision made.
    fix: Check the inventory's addresses, or build the cluster with `up`.
  - id: kubeconfig-invalid
    summary: The state folder's kubeconfig cannot be parsed
    cause: It may hold entries of yours, so it is neither rewritten nor deleted. This stops `up` and `kubeconfig`, and is a warning in other commands.
    fix: Fix the file, or move it away, and run `kubeconfig`.
    unwaivable: in `kubeconfig`
  - id: kubeconfig-no-server
    summary: The kubeconfig was written, but no apiserver is ready
    cause: The apiservers are down, or etcd has lost its quorum.
    fix: Run `status`, which names the cause.
