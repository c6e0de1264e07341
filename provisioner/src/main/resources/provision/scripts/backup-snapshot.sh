#!/bin/sh
# Prints a snapshot of this host's etcd member, whose database has $1 KiB and whose data folder is $2.
# etcdctl writes only to a file, which goes where it leaves etcd room to grow, and is unlinked before it is sent.
set -e
umask 077
need=$(($1 + $1 / 4 + 131072))
place=
for folder in "$RECORDS" /var/tmp "$2"; do
    for old in "$folder"/.provision-snapshot.*; do
        # Only a script that was killed outright leaves one.
        if [ -d "$old" ] && [ ! -L "$old" ] && [ "$(stat -c %u -- "$old")" = 0 ]; then
            owner=${old%.*}
            [ -d "/proc/${owner##*.}" ] || rm -rf -- "$old"
        fi
    done
    free=$(stat -f -c '%a * %S / 1024' -- "$folder" 2>/dev/null) || continue
    # shellcheck disable=SC2004 # it holds an expression, which dash does not evaluate by name
    [ -n "$place" ] || [ ! -w "$folder" ] || [ $(($free)) -lt "$need" ] || place=$folder
done
if [ -z "$place" ]; then
    echo "none of $RECORDS, /var/tmp and $2 has $((need / 1024)) MiB free to hold the snapshot for a moment" >&2
    exit 1
fi

scratch=$(mktemp -d "$place/.provision-snapshot.$$.XXXXXX")
trap 'rm -rf -- "$scratch"' EXIT
trap 'exit 1' HUP INT PIPE TERM
pki=/etc/kubernetes/pki/etcd
if ! said=$(env -i "$BIN_DIR/etcdctl" --endpoints https://127.0.0.1:2379 --cacert $pki/ca.crt --cert $pki/client.crt \
    --key $pki/client.key --dial-timeout 5s --command-timeout 15m snapshot save "$scratch/snapshot.db" 2>&1); then
    echo "$said" | tail -n 2 >&2
    exit 1
fi
exec <"$scratch/snapshot.db"
rm -rf -- "$scratch"
cat
