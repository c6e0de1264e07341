#!/bin/sh
# Readies the data folder $1 and the log folder $2 for a member's first start. $3 lists the founders, if it is one of
# them. Nothing is deleted.
set -e
changing
rm -f "$RECORDS/served/etcd"
now=$(date -u +%Y%m%dT%H%M%S.%NZ)
for old in "$1/member" "${2%/}"; do
    [ -n "$(ls -A -- "$old" 2>/dev/null)" ] || continue
    own tree "$old.$now"
    mv -T -- "$old" "$old.$now"
done
printf '%s' "$3" >"$RECORDS/etcd-founders"
