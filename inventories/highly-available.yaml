# Three control-plane hosts, each with an etcd member, so that any one may fail; and three workers.
# Replace the addresses and the user with your own.
all:
  vars:
    ansible_user: ubuntu
    # Optional: a load balancer of your own in front of the three apiservers.
    # loadbalancer_apiserver: {address: 198.51.100.10, port: 6443}
  children:
    kube_control_plane:
      hosts:
        control1: {ansible_host: 198.51.100.11}
        control2: {ansible_host: 198.51.100.12}
        control3: {ansible_host: 198.51.100.13}
    kube_node:
      hosts:
        worker1: {ansible_host: 198.51.100.21}
        worker2: {ansible_host: 198.51.100.22}
        worker3: {ansible_host: 198.51.100.23}
