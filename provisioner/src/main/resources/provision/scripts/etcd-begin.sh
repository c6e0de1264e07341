#!/bin/sh
# Readies the data folder $1 for a member's first start. $2 lists the founders, if it is one of them. Nothing is deleted.
set -e
changing
rm -f "$RECORDS/served/etcd"
if [ -e "$1/member" ]; then
    aside=$1/member.$(date -u +%Y%m%dT%H%M%S.%NZ)
    own tree "$aside"
    mv -T -- "$1/member" "$aside"
fi
printf '%s' "$2" >"$RECORDS/etcd-founders"
