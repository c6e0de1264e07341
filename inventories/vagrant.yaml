# Two Vagrant machines; keep this file beside the Vagrantfile. Every machine has the same address on its first
# interface, so "ip" names the one on the private network. Replace these with those of your Vagrantfile.
all:
  vars:
    ansible_user: vagrant
    ansible_host: "{{ ip }}"
    ansible_ssh_private_key_file: "{{ inventory_dir }}/.vagrant/machines/{{ inventory_hostname }}/virtualbox/private_key"
  hosts:
    node1: {ip: 192.0.2.11}
    node2: {ip: 192.0.2.12}
  children:
    kube_control_plane: {hosts: {node1: }}
    kube_node: {hosts: {node1: , node2: }}
