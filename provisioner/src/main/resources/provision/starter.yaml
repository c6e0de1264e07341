# Replace the addresses and the user with your own, then run:  provision preflight -i hosts.yaml
all:
  vars:
    # A user other than root needs sudo; add -K if that asks for a password.
    ansible_user: ubuntu
    # ansible_ssh_private_key_file: ~/.ssh/id_ed25519

    # What provision may fix on the hosts. A stock Rocky, Alma or RHEL needs all three.
    # install_packages: true
    # manage_firewall: true
    # Or enforcing, which confines pods.
    # preinstall_selinux_state: permissive

    # Where /usr is read-only, as on Flatcar.
    # bin_dir: /opt/bin

    # Neither range may overlap a network that the hosts can reach.
    # kube_service_addresses: 10.96.0.0/16
    # kube_pods_subnet: 10.244.0.0/16
  hosts:
    node1:
      ansible_host: 198.51.100.11
    node2:
      ansible_host: 198.51.100.12
    node3:
      ansible_host: 198.51.100.13
  children:
    # These also run etcd, unless there is a group "etcd". List one host, or three to survive the loss of one.
    kube_control_plane:
      hosts:
        node1:
    # These run your pods.
    kube_node:
      hosts:
        node1:
        node2:
        node3:
