#!/bin/sh
# Removing a pinned link detaches its program, from the host's interfaces and from the root cgroup.
drop_links '^(cilium_|lxc_health$|lxc[0-9a-f]{12}$)'
drop_rules '^(OLD_)?CILIUM_' ''
drop_sets '^cilium_'
ip -4 rule show | sed -n 's/^\([0-9]*\):.* lookup \(200[45]\).*/\1 \2/p' | while read -r preference table; do
    if listing; then echo "routing rule $preference"; else ip -4 rule del pref "$preference" table "$table"; fi
done
# Cilium moves the kernel's own first rule below its rules. The host must never be without one.
if ip -4 rule show | grep -q '^100:.*from all lookup local'; then
    if listing; then
        echo 'routing rule 100'
    else
        ip -4 rule show | grep -q '^0:.*lookup local' || ip -4 rule add pref 0 table local
        ip -4 rule del pref 100 table local
    fi
fi
listing || for table in 2004 2005; do ip -4 route flush table "$table" 2>/dev/null || true; done
drop_paths /run/cilium/cgroupv2 /sys/fs/bpf/cilium /sys/fs/bpf/tc/globals/cilium_* /run/cilium /opt/cni/bin/cilium-cni \
    /etc/cni/net.d/05-cilium.conflist /etc/sysctl.d/99-zzz-override_cilium.conf \
    /var/lib/cni/results/cilium-* /var/lib/cni/results/portmap-*
