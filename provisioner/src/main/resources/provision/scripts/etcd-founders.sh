#!/bin/sh
# Whether the etcd data folder $1, or the log folder $2, holds a member; if that member helped to found its cluster,
# the list that it was given.
for log in "$1"/member/wal/*.wal "$2"/*.wal; do
    [ -f "$log" ] || continue
    [ ! -f "$RECORDS/etcd-founders" ] || cat "$RECORDS/etcd-founders"
    exit
done
exit 66
