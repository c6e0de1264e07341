# Two nodes, with the kubelet and flanneld compiled on a third machine that is no part of the cluster.
# Without the group "build", they are compiled on the machine that runs provision.
all:
  vars:
    ansible_user: ubuntu
    artifacts:
      kubelet:
        build: {dir: ../kubernetes, package: ./cmd/kubelet}
      flanneld:
        build: {module: github.com/flannel-io/flannel, version: v0.28.9}
  hosts:
    node1: {ansible_host: 198.51.100.11}
    node2: {ansible_host: 198.51.100.12}
    forge: {ansible_host: 198.51.100.20}
  children:
    kube_control_plane: {hosts: {node1: }}
    kube_node: {hosts: {node1: , node2: }}
    build: {hosts: {forge: }}
