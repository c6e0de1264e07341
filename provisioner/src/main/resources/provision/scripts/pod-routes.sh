#!/bin/sh
# Keeps the routes between pods in place, since reboots, network managers and firewall reloads drop them.
# Usage: pod-routes once|keep POD_RANGE FILE, where each line of FILE is a node's pod range and its address.
set -eu
mode=$1
pods=$2
file=$3
# Marks our routes, so that no one else's is ever removed.
protocol=112

rule() {
    table=$1
    shift
    iptables -w -t "$table" -C "$@" -m comment --comment pod-routes 2>/dev/null ||
        iptables -w -t "$table" -A "$@" -m comment --comment pod-routes
}

apply() {
    status=0
    rule filter FORWARD -s "$pods" -j ACCEPT || status=1
    rule filter FORWARD -d "$pods" -j ACCEPT || status=1
    rule nat POSTROUTING -s "$pods" ! -d "$pods" -j MASQUERADE || status=1
    ours=$(ip -4 route show proto $protocol | cut -d ' ' -f 1,3)
    echo "$ours" | grep -vxF -f "$file" | while read -r range _; do
        [ -z "$range" ] || ip route del "$range" proto $protocol
    done
    while read -r range address; do
        echo "$ours" | grep -qxF "$range $address" && continue
        ip route replace "$range" via "$address" proto $protocol && continue
        echo "cannot route $range via $address: static routes need all nodes on one subnet" >&2
        status=1
    done <"$file"
    return $status
}

if [ "$mode" = once ]; then
    apply
else
    while :; do
        apply || true
        sleep 5
    done
fi
