#!/bin/sh
# Written by provision, which undoes edits. Saves a verified snapshot of this host's etcd member in the folder $2, and
# keeps the newest $3. etcdctl is in $1, and the API's keys are below $4.
# uses: etcd-library
set -eu
BIN_DIR=$1
folder=$2
umask 077
mkdir -p -- "$folder"
cd -- "$folder"
exec 9<.
flock 9
rm -f -- partial*
trap 'rm -f -- partial*' EXIT

fail() {
    echo "$1" >&2
    rm -f -- partial*
    echo "the try at $(date -u +%FT%TZ) failed: $1" >failed
    exit 1
}

# Whether the snapshots are too many with $2 more, which take $3 bytes; $1 may stay. They get what is free beyond a fifth
# of the disk, so that they never make a kubelet evict, and on a fuller disk a twentieth of what is free.
crowded() {
    count=$2
    used=0
    for file in 2*.db; do
        [ ! -f "$file" ] || { count=$((count + 1)) && used=$((used + $(stat -c %s -- "$file"))); }
    done
    blocks=$(stat -f -c '%b %S' .)
    room=$(($(free_bytes .) + used))
    spare=$((room - ${blocks% *} * ${blocks#* } / 5))
    [ "$count" -gt "$1" ] || [ $((used + $3)) -gt $((spare > room / 20 ? spare : room / 20)) ]
}

# Deletes the oldest snapshot. It spares the one called $1, or without that the newest.
drop_oldest() {
    # shellcheck disable=SC2010 # the names are ours
    oldest=$(ls -t -- 2*.db 2>/dev/null | grep -vxF -e "${1-}" | sed -n "$((2 - $#)),\$p" | tail -n 1)
    [ -n "$oldest" ] && rm -f -- "$oldest" "${oldest%.db}.txt"
}

[ ! -e "${folder%/*}/restoring" ] || fail "a restore has begun and not ended"
status=$(member endpoint status --write-out json 2>partial.log) || fail "etcd does not answer: $(tail -n 1 partial.log)"
case $status in
*CORRUPT* | *'"isLearner":true'* | *'no leader'*) fail "the member is corrupt, a learner or without a leader: $status" ;;
esac
size=$(status_field "$status" dbSize)
while crowded $(($3 + 1)) 1 "$size" && drop_oldest; do :; done
# etcd may be on the same disk, and needs room for a second database when it is defragmented.
need=$((size * 2 + 268435456))
[ "$(free_bytes .)" -ge "$need" ] || fail "$folder lacks room: a snapshot needs $((need / 1048576)) MiB free"

name=$(date -u +%Y%m%dT%H%M%SZ)
{
    echo "status $status"
    echo "kubernetes $("$BIN_DIR/kube-apiserver" --version 2>/dev/null)"
    bindings "$4" | sed 's/^/binding /'
} >partial.txt
said=$(member snapshot save --command-timeout 15m partial.db 2>&1) || fail "etcd gave no snapshot: $(echo "$said" | tail -n 1)"
sync -- partial.db partial.txt
# etcd ends it with the sha256 of what comes before.
sum=$(head -c -32 partial.db | sha256sum)
[ "${sum%% *}" = "$(tail -c 32 partial.db | od -An -v -tx1 | tr -d ' \n')" ] || fail "the snapshot does not match its hash"
mv -f partial.txt "$name.txt"
mv -f partial.db "$name.db"
rm -f failed
while crowded "$3" 0 0 && drop_oldest "$name.db"; do :; done
echo "$folder/$name.db"
