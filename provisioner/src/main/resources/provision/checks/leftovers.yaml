title: Leftovers on a host
checks:
  - id: port-in-use
    summary: Another process holds a port that one of the cluster's services needs
    cause: An earlier cluster, a load balancer or an unrelated program listens there, or the inventory gives two services one port. The service would die on "address already in use".
    fix: Stop the process that the finding names, or move it to another port.
  - id: kubelet-foreign
    summary: Another tool's kubelet runs on the host, or will at boot
    cause: kubeadm's packages, k3s, RKE2, k0s or MicroK8s are installed. Two kubelets remove each other's pods.
    fix: Remove that installation with its own tool, or take the host out of the inventory.
  - id: installer-remains
    summary: An earlier Kubernetes installation has left files
    cause: It was stopped and not removed. Its links, mounts and firewall rules may still be in place.
    fix: Run its reset or uninstall command, and reboot.
  - id: runtime-foreign
    summary: Another tool's containerd runs on the host, or will at boot
    cause: Docker or the distribution installed it. Ours has the same service name, socket and configuration file.
    fix: Disable it; or pass --skip-check runtime-foreign to have it replaced and restarted.
  - id: runtime-cri-disabled
    summary: The host's containerd configuration turns CRI off
    cause: Docker's containerd package ships it so. The kubelet cannot use such a runtime.
    fix: Let up replace the file, and keep other tools from writing it again.
  - id: runtime-cgroup-driver
    summary: containerd and the kubelet differ in their cgroup driver
    cause: The inventory sets the kubelet's (an error), or the host has another tool's containerd configuration (a warning).
    fix: Remove the setting from the inventory. The host's file is replaced by up.
  - id: etcd-member-foreign
    summary: "etcd is split: its hosts hold the data of different etcd clusters"
    cause: A restore left some members out, or a data folder was replaced by hand. Each side may hold writes that the others lack.
    fix: Delete nothing. Back up each side with `backup --limit`, and restore the one to go on with on all hosts.
    unwaivable: in `backup`
  - id: cni-leftover
    summary: cni0, flannel.1 or a CNI file is left from another pod network
    cause: Resetting a cluster leaves them behind. Pods then get addresses of the old range, or none.
    fix: Delete the link, or move the file out of /etc/cni/net.d.
