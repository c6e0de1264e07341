#!/bin/sh
# The pod network's links and routes. From $2 on come pairs of a service and a link that it makes.
command -v ip >/dev/null || exit 0
recorded() {
    sed -n "s/^setting $1 //p" "$RECORDS/cluster" 2>/dev/null || true
}

links() {
    ! owns service kubelet || ! owns_file /etc/cni/net.d/10-provision.conflist || echo cni0
    while [ $# -gt 2 ]; do
        ! owns service "$2" || echo "$3"
        shift 2
    done
}

# Our own routes bear a protocol number. flanneld's host-gw routes are known by leading to a part of the pods' range.
routes() {
    ! owns_file "$BIN_DIR/pod-routes" || ip -4 route show proto 112 | sed 's/ .*/ proto 112/'
    pods=$(recorded kube_pods_subnet)
    if owns service flanneld && [ "$(recorded flannel_backend_type)" = host-gw ] && [ -n "$pods" ]; then
        ip -4 route show root "$pods" proto boot | awk -v all="$pods" '$1 != all && $2 == "via" { print $1, $2, $3 }'
    fi
}

routes | while read -r route; do
    # shellcheck disable=SC2086 # several words
    if listing; then echo "route $route"; else ip route del $route; fi
done
for link in $(links "$@"); do
    ip link show dev "$link" >/dev/null 2>&1 || continue
    if listing; then
        echo "link $link"
    else
        # Only kube-proxy knows its virtual servers and sets.
        [ "$link" != kube-ipvs0 ] || timeout 60 "$BIN_DIR/kube-proxy" --cleanup >/dev/null 2>&1 || true
        ip link delete "$link" 2>/dev/null || true
    fi
done
