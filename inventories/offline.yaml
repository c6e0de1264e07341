# Two nodes with no route to the internet. On a machine that has one, make the bundle:
#   provision bundle inventories/cluster.bundle -i inventories/offline.yaml --arch amd64
# Carry both files over, then:  provision up -i inventories/offline.yaml
all:
  vars:
    ansible_user: ubuntu
    artifacts_dir: ./cluster.bundle
  hosts:
    node1: {ansible_host: 198.51.100.11}
    node2: {ansible_host: 198.51.100.12}
  children:
    kube_control_plane: {hosts: {node1: }}
    kube_node: {hosts: {node1: , node2: }}
