#!/bin/sh
# Keeps the backup on stdin, whose seal is $2 and whose size is $3, as the file $1. It replaces no other.
set -e
folder=${1%/*}
draft=$folder/.partial
trap 'rm -f -- "$draft"; cat >/dev/null' EXIT
umask 077
mkdir -p -- "$folder"
rm -f -- "$draft"
# etcd may write to the same disk.
free=$(stat -f -c '%a * %S' -- "$folder")
# shellcheck disable=SC2004 # it holds an expression, which dash does not evaluate by name
if [ $(($free)) -lt $(($3 * 2 + 268435456)) ]; then
    echo "No space left for it in $folder: it needs twice its size and 256 MiB free" >&2
    exit 1
fi
cat >"$draft"
sync -- "$draft"
sum=$(head -c $(($3 - 64)) -- "$draft" | sha256sum)
if [ "${sum%% *}" != "$2" ] || [ "$(tail -c +$(($3 - 63)) -- "$draft")" != "$2" ]; then
    echo "the backup did not arrive as it was sent" >&2
    exit 1
fi
[ ! -e "$1" ] || mv -f -- "$1" "$1.$(date -u -r "$1" +%Y%m%dT%H%M%SZ)"
mv -- "$draft" "$1"
trap - EXIT
# A restore's backups may be the only copies of what it replaced, and stay.
for kind in before-upgrade during-upgrade; do
    # shellcheck disable=SC2012 # the names are ours
    ls -t -- "$folder/$kind"*.backup* 2>/dev/null | sed 1,3d | while read -r old; do rm -f -- "$old"; done
done
