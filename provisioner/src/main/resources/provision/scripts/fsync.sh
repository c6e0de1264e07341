#!/bin/sh
# Microseconds for a synchronous write, of the size of an etcd log entry, where the folder $1 is or would be.
# A slow round is repeated, so that a moment's load is not taken for a slow disk.
place=$1
while [ ! -d "$place" ]; do place=$(dirname -- "$place"); done
scratch=$(mktemp "$place/.provision-fsync.XXXXXX") || exit
# Without a name, the file goes when this script does, however it ends.
exec 4>"$scratch"
rm -f -- "$scratch"
for _ in 1 2 3; do
    start=$(date +%s%N)
    timeout 2 dd if=/dev/zero of=/proc/self/fd/4 bs=2300 count=16 oflag=dsync status=none
    case $? in 0 | 124) ;; *) exit 1 ;; esac
    each=$((($(date +%s%N) - start) / 16000))
    echo "write $each"
    [ $each -gt "$2" ] || break
done
