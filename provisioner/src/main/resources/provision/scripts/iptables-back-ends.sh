#!/bin/sh
# Which back end `iptables` writes to, and the rules in the other one.
command -v iptables >/dev/null || exit 66
version=$(iptables --version) || exit 1
case $version in
*nf_tables*)
    echo "used nft"
    # Without this test, asking would load the legacy modules.
    read -r _ 2>/dev/null </proc/net/ip_tables_names || exit 0
    rules=$(iptables-legacy-save) || exit 1
    ;;
*)
    echo "used legacy"
    command -v iptables-nft-save >/dev/null || exit 0
    # It fails on a kernel without nf_tables, which then holds no such rules.
    rules=$(iptables-nft-save 2>/dev/null)
    ;;
esac
# Docker puts rules for its resolver into every container, with the back end of the machine. They touch nothing else.
rules=$(echo "$rules" | grep -E '^-A |^:[A-Z]* DROP' | grep -vF 127.0.0.11)
[ -n "$rules" ] || exit 0
echo "count $(echo "$rules" | wc -l)"
echo "$rules" | sed -n '1,3s/^/rule /p'
