#!/bin/sh
# Unpacks the snapshot on stdin, whose sha256 is $2, in the folder $1, with the program $3 and the flags that follow.
set -e
staging=$1
sum=$2
tool=$3
shift 3
trap 'rm -rf -- "$staging"; cat >/dev/null' EXIT
changing
make_directory "${staging%/*}"
chmod 700 -- "${staging%/*}"
umask 077
rm -rf -- "${staging%/*}"/restoring-*
own tree "$staging"
mkdir -- "$staging"
cat >"$staging/snapshot.db"
arrived=$(digest "$staging/snapshot.db")
if [ "$arrived" != "$sum" ]; then
    echo "the snapshot arrived with sha256 $arrived, and $sum was sent" >&2
    exit 1
fi
if ! said=$(env -i "$BIN_DIR/$tool" snapshot restore "$staging/snapshot.db" --data-dir="$staging/data" "$@" 2>&1); then
    echo "$said" | tail -n 3 >&2
    exit 1
fi
rm -f -- "$staging/snapshot.db"
sync -- "$staging/data/member/snap/db"
trap - EXIT
