#!/bin/sh
# Usage: ufw RULE... | firewalld OPTION... | firewalld-policy NAME RICH_RULE
set -e
kind=$1
shift
changing
own "$kind" "$*"
case $kind in
ufw) ufw "$@" comment provision ;;
firewalld)
    # Both at once, because a reload would drop the rules that others have made only for now.
    firewall-cmd --permanent "$@"
    firewall-cmd "$@"
    ;;
firewalld-policy)
    # A policy cannot be made without a reload.
    firewall-cmd --permanent --info-policy="$1" >/dev/null 2>&1 || firewall-cmd --permanent --new-policy="$1"
    for option in --add-ingress-zone=ANY --add-egress-zone=ANY --add-rich-rule="$2"; do
        firewall-cmd --permanent --policy="$1" "$option"
    done
    firewall-cmd --reload
    ;;
esac
