# Two nodes that are reached only through a jump host, on which nothing is installed.
# If sudo asks for a password:  provision up -i inventories/bastion.yaml -K
all:
  vars:
    ansible_user: ubuntu
  hosts:
    node1: {ansible_host: 198.51.100.11}
    node2: {ansible_host: 198.51.100.12}
  children:
    bastion:
      hosts:
        gate: {ansible_host: 203.0.113.10, ansible_user: jump}
    kube_control_plane: {hosts: {node1: }}
    kube_node: {hosts: {node1: , node2: }}
