#!/bin/sh
# For each module named: present, loadable, blocked, missing or unknown, and what modprobe said. Loads nothing.
read -r release 2>/dev/null </proc/sys/kernel/osrelease || release=$(uname -r)
[ -d "/lib/modules/$release" ] || echo "tree missing"
for module; do
    if [ -d "/sys/module/$module" ] ||
        { [ "$module" = overlay ] && grep -qw overlay /proc/filesystems; } ||
        { [ "$module" = br_netfilter ] && [ -e /proc/sys/net/bridge/bridge-nf-call-iptables ]; }; then
        echo "$module present"
    elif ! command -v modprobe >/dev/null; then
        echo "$module unknown modprobe is not installed"
    elif ! plan=$(modprobe --dry-run --verbose "$module" 2>&1); then
        echo "$module missing $(echo "$plan" | tail -n 1)"
    elif rule=$(echo "$plan" | grep -E '^install +[^ ]*(true|false) *$'); then
        echo "$module blocked $(echo "$rule" | tail -n 1)"
    elif [ "$(cat /proc/sys/kernel/modules_disabled 2>/dev/null)" = 1 ] && [ -n "$plan" ]; then
        echo "$module blocked kernel.modules_disabled is 1"
    else
        echo "$module loadable"
    fi
done
