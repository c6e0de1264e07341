# A whole cluster on one machine:  provision up -i inventories/one-host.yaml
# Replace the address and the user with your own.
all:
  vars:
    ansible_user: ubuntu
  hosts:
    node1:
      ansible_host: 198.51.100.11
  children:
    kube_control_plane:
      hosts:
        node1:
    kube_node:
      hosts:
        node1:
