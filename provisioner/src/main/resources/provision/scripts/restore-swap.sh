#!/bin/sh
# In the data folder $1, puts the member that was unpacked in $2 in place of the present one, which moves to $3.
# $4 is etcd's --wal-dir, if it has one.
set -e
data=$1
staging=$2
aside=$3
log=$4
changing
umask 077
if [ ! -f "$staging/data/member/snap/db" ]; then
    echo "the unpacked snapshot is gone from $staging" >&2
    exit 1
fi
# From here on the data is ours, though we may never have started etcd on this host.
own service etcd
own tree "$data/member"
own tree "$aside"
if [ -n "$log" ]; then
    make_directory "$log"
    for file in "$log"/*.wal; do
        [ -e "$file" ] || continue
        mkdir -p -- "$aside/wal-dir"
        mv -- "$file" "$aside/wal-dir/"
    done
    mv -- "$staging"/data/member/wal/*.wal "$log/"
fi
if [ -e "$data/member" ]; then
    mkdir -p -- "$aside"
    mv -T -- "$data/member" "$aside/member"
fi
mv -T -- "$staging/data/member" "$data/member"
rm -rf -- "$staging" "$RECORDS/etcd-founders"
sync -- "$data"
