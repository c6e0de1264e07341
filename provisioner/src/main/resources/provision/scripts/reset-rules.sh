#!/bin/sh
# The packet-filter rules of Kubernetes and the pod network, in both of iptables' back ends and in nftables.
owns service kubelet || owns service kube-proxy || exit 0

drop_rules '^(KUBE|FLANNEL)-' "$POLICY_COMMENT"'|--comment "?pod-routes"? |--comment "flanneld (masq|forward)"|name: ."(cbr0|portmap|k8s-pod-network)."' common
drop_sets "$POLICY_SETS"

command -v nft >/dev/null || exit 0
nft list tables 2>/dev/null | grep -E '^table ip6? (kube-proxy|flannel-ipv[46])$' | while read -r _ family name; do
    if listing; then echo "nftables table $family $name"; else nft delete table "$family" "$name"; fi
done
