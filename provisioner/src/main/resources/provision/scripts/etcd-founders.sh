#!/bin/sh
# Whether the etcd data folder $1 holds a member; if that member helped to found its cluster, the list that it was given.
[ -d "$1/member/wal" ] || exit 66
[ ! -f "$RECORDS/etcd-founders" ] || cat "$RECORDS/etcd-founders"
