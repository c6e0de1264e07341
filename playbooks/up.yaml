# The stages of `provision up`, in order. A stage without groups runs once for the whole cluster.
# Each stage brings its own checks, and waits only for the earlier stages that it needs.
stages:
  - name: prepare
    groups: [kube_control_plane, kube_node, etcd]
  - name: binaries
    groups: [kube_control_plane, kube_node, etcd]
  - name: certs
    groups: [kube_control_plane, kube_node, etcd]
  - name: etcd
    groups: [etcd]
  - name: control-plane
    groups: [kube_control_plane]
  - name: runtime
    groups: [kube_control_plane, kube_node]
  - name: node
    groups: [kube_control_plane, kube_node]
  - name: network
    groups: [kube_control_plane, kube_node]
  - name: dns
  - name: add-ons
  - name: verify
