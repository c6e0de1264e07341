#!/bin/sh
# Of the etcd data folder $1: whether we have ever started etcd here, and how its log begins, which names the cluster.
[ -d "$1/member" ] || exit 66
if owns service etcd || [ -e "$RECORDS/served/etcd" ]; then echo "started yes"; else echo "started no"; fi
for log in "$1"/member/wal/*.wal; do
    [ ! -f "$log" ] || echo "log $(od -An -v -tx1 -N 80 "$log" | tr -d ' \n')"
    break
done
