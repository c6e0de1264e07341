# The kernel, modules and ports are those of Calico's "System requirements" for VXLAN without BGP and Typha.
variable: kube_network_plugin
releases: [calico]
network: {link: vxlan.calico, port: 4789}
fixed: [calico_vxlan_mode, calico_pool_blocksize, nat_outgoing]
links: ["cali*", "tunl*", vxlan.calico, vxlan-v6.calico, wireguard.cali, wg-v6.cali]
kernel: "5.10"
rhel_kernel: "4.18"
modules: [vxlan]
netfilter: [ip_set, xt_set, ipt_rpfilter, ipt_REJECT, xt_multiport, nf_conntrack_netlink]
ports:
  - {udp: 4789, for: Calico's VXLAN, if_blocked: pods cannot reach pods on other nodes}
  - {tcp: 9099, address: 127.0.0.1, for: Felix's health}
