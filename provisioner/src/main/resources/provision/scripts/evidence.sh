#!/bin/sh
# One piece of a support bundle. Nothing here reads a key, a kubeconfig, or another program's arguments.
export LC_ALL=C

show() {
    command -v "$1" >/dev/null || return 0
    printf '\n$ %s\n' "$*"
    timeout 10 "$@" 2>&1 </dev/null
}

# At most half a megabyte, and never the tail of a line, which may be the tail of a secret.
ending() {
    { echo && cat; } | tail -c 500000 | sed 1d
}

case $1 in
file)
    [ -f "$2" ] || exit 66
    ending <"$2"
    ;;
log)
    {
        [ ! -d /run/systemd/system ] || journalctl --unit "$2.service" --lines 3000 --output short-iso --no-pager --all --quiet
        for file in "/var/log/provision/$2.log.1" "/var/log/provision/$2.log"; do
            [ ! -f "$file" ] || tail -n 3000 "$file"
        done
    } | ending
    ;;
overrides)
    for file in "/etc/systemd/system/$2.service.d"/*.conf "/run/systemd/system/$2.service.d"/*.conf "/etc/init/$2.override"; do
        [ ! -f "$file" ] || { echo "# $file" && cat "$file"; }
    done | ending
    ;;
pods)
    for file in /var/log/pods/kube-system_coredns-*/*/*.log /var/log/pods/kube-system_haproxy-*/*/*.log; do
        [ ! -f "$file" ] || { echo "# $file" && tail -n 300 "$file"; }
    done | ending
    ;;
kernel) timeout 10 dmesg 2>&1 | tail -n 500 | ending ;;
system)
    {
        show uptime
        show cat /proc/meminfo /proc/swaps
        show df -hl
        show df -il
        show cat /proc/mounts
        show ps -eo pid,ppid,stat,pcpu,rss,etime,comm
        show ls -lR /etc/kubernetes /etc/cni "$RECORDS/stamps"
        show getenforce
        [ ! -d /run/systemd/system ] || show systemctl --failed --no-pager
    } | ending
    ;;
network)
    {
        show ip address
        show ip route
        show ip rule
        show ss -lntup
        show cat /etc/resolv.conf
    } | ending
    ;;
rules)
    {
        show iptables --version
        show iptables-save
        show nft list tables
    } | ending
    ;;
containers)
    [ -x "$BIN_DIR/ctr" ] || exit 66
    for things in tasks containers images; do
        show "$BIN_DIR/ctr" --connect-timeout 2s --namespace k8s.io $things list
    done | ending
    ;;
api)
    shift
    # The status must be kubectl's, so that another control-plane host is tried if it fails.
    answer=$(kube --request-timeout=5s "$@") || exit 1
    printf '%s\n' "$answer" | ending
    ;;
esac
