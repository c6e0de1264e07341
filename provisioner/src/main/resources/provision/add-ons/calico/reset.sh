#!/bin/sh
# Felix gives its routes the protocol 80, and each of its rules a comment that begins with "cali:".
ip -4 route show proto 80 type blackhole | while read -r _ range _; do
    if listing; then echo "route blackhole $range"; else ip route del blackhole "$range" proto 80; fi
done
drop_links '^(vxlan[.]calico|vxlan-v6[.]calico|cali[0-9a-f]{11})$'
drop_rules '^cali-' '--comment "?cali:'
drop_sets '^cali[46]'
drop_paths /run/calico/cgroup /run/calico /run/nodeagent /var/lib/calico /var/log/calico /opt/cni/bin/calico /opt/cni/bin/calico-ipam \
    /etc/cni/net.d/10-calico.conflist /etc/cni/net.d/calico-kubeconfig /var/lib/cni/results/k8s-pod-network-*
