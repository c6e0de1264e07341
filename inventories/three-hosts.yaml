# One control-plane host, which also runs etcd, and two workers:  provision up -i inventories/three-hosts.yaml
# Replace the addresses, the user and the key with your own.
all:
  vars:
    ansible_user: ubuntu
    ansible_ssh_private_key_file: ~/.ssh/id_ed25519
  hosts:
    node1:
      ansible_host: 198.51.100.11
    node2:
      ansible_host: 198.51.100.12
    node3:
      ansible_host: 198.51.100.13
  children:
    kube_control_plane:
      hosts:
        node1:
    kube_node:
      hosts:
        node[2:3]:
      vars:
        node_labels:
          pool: general
