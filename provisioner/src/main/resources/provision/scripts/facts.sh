#!/bin/sh
# What this host is, as "key value" lines.
echo "arch $(uname -m)"
echo "kernel $(uname -r)"
echo "system $(uname -s)"
# shellcheck source=/dev/null
(. /etc/os-release 2>/dev/null && echo "os $ID $ID_LIKE" && echo "release $PRETTY_NAME")

if [ -d /run/systemd/system ]; then
    echo "init systemd"
elif initctl version 2>/dev/null | grep -q upstart; then
    echo "init upstart"
else
    echo "init $(cat /proc/1/comm)"
fi

if [ -e /.dockerenv ] || [ -e /run/.containerenv ] || [ -s /run/systemd/container ] ||
    grep -qa 'container=' /proc/1/environ 2>/dev/null; then
    echo "container yes"
fi
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then echo "cgroup 2"; else echo "cgroup 1"; fi

if command -v ip >/dev/null; then
    ip -4 -o address show scope global | while read -r _ link _ address _; do
        link=${link%%@*}
        echo "address $link $address $(cat "/sys/class/net/$link/mtu" 2>/dev/null || echo 1500)"
    done
    ip -4 route show | sed 's/^/route /'
else
    echo "missing ip"
fi
for tool in bash sha256sum base64 stat; do
    command -v "$tool" >/dev/null || echo "missing $tool"
done

sed -n 's/^nameserver[[:space:]]\{1,\}\([^[:space:]#;]*\).*/resolver \1/p' /etc/resolv.conf 2>/dev/null
sed -n 's/^nameserver[[:space:]]\{1,\}\([^[:space:]#;]*\).*/upstream \1/p' /run/systemd/resolve/resolv.conf 2>/dev/null
for service in "$RECORDS"/served/*; do
    [ ! -e "$service" ] || echo "served ${service##*/}"
done
exit 0
