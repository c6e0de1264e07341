#!/bin/sh
# For each module named: present, loadable, blocked, missing or unknown, and what modprobe said. Loads nothing.
read -r release 2>/dev/null </proc/sys/kernel/osrelease || release=$(uname -r)
[ -d "/lib/modules/$release" ] || echo "tree missing"
extensions=" $(cat /proc/net/ip_tables_matches /proc/net/ip_tables_targets 2>/dev/null | tr '\n' ' ')"

# One that is built in shows only through what it provides.
provided() {
    case $1 in
    overlay) grep -qw overlay /proc/filesystems ;;
    br_netfilter) [ -e /proc/sys/net/bridge/bridge-nf-call-iptables ] ;;
    # The legacy iptables does without it.
    nft_compat) command -v iptables >/dev/null && ! iptables --version | grep -q nf_tables ;;
    xt_nat) [ -z "${extensions##* DNAT *}" ] ;;
    xt_* | ipt_*) [ -z "${extensions##* "${1#*_}" *}" ] ;;
    *) false ;;
    esac
}

for module; do
    if [ -d "/sys/module/$module" ] || provided "$module"; then
        echo "$module present"
    elif ! command -v modprobe >/dev/null; then
        echo "$module unknown modprobe is not installed"
    # Before Linux 5.2 xt_MASQUERADE was ipt_MASQUERADE.
    elif ! plan=$(modprobe --dry-run --verbose "$module" 2>&1) &&
        ! { [ "$module" = xt_MASQUERADE ] && modprobe --quiet --dry-run ipt_MASQUERADE; }; then
        echo "$module missing $(echo "$plan" | tail -n 1)"
    elif rule=$(echo "$plan" | grep -E '^install +[^ ]*(true|false) *$'); then
        echo "$module blocked $(echo "$rule" | tail -n 1)"
    elif [ "$(cat /proc/sys/kernel/modules_disabled 2>/dev/null)" = 1 ] && [ -n "$plan" ]; then
        echo "$module blocked kernel.modules_disabled is 1"
    else
        echo "$module loadable"
    fi
done
