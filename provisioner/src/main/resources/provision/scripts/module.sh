#!/bin/sh
# Whether the kernel has module $1 now. One that is built in shows only through what it provides.
[ ! -d "/sys/module/$1" ] || exit 0
case $1 in
overlay) grep -qw overlay /proc/filesystems && exit 0 ;;
br_netfilter) [ -e /proc/sys/net/bridge/bridge-nf-call-iptables ] && exit 0 ;;
esac
exit 66
