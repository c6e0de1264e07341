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
    # Timed inside, because the timeout of uutils notices an end only every 100 ms.
    # shellcheck disable=SC2016 # the inner shell expands them
    each=$(timeout 2 sh -ec 'start=$(date +%s%N)
        dd if=/dev/zero of=/proc/self/fd/4 bs=2300 count=16 oflag=dsync status=none
        echo $((($(date +%s%N) - start) / 16000))')
    case $? in 0) ;; 124) each=$((2000000 / 16)) ;; *) exit 1 ;; esac
    echo "write $each"
    [ "$each" -gt "$2" ] || break
done
