# The kernel, modules and ports are those of Cilium's "System Requirements".
variable: kube_network_plugin
releases: [cilium]
namespace: kube-system
values: cilium_extra_values
network: {link: cilium_vxlan, port: 8472}
fixed: [cilium_ipam_mode]
links: ["cilium_*", "lxc*"]
kernel: "5.10"
rhel_kernel: "4.18"
modules: [vxlan]
netfilter: [cls_bpf, sch_ingress, xt_CT, xt_set]
ports:
  - {udp: 8472, for: Cilium's VXLAN, if_blocked: pods cannot reach pods on other nodes}
  - {tcp: 4240, for: Cilium's health checks, if_blocked: Cilium takes the other nodes for unreachable}
