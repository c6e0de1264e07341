#!/bin/sh
# Replaces the certificate $1 by $2, and its key $3 by stdin, whose sha256 is $4; so too the key's copy $5, if there is one.
# Daemons read the pair as they run, so the renames come together, once all is on the disk.
set -e
changing
umask 077
certificate=${1%/*}/.${1##*/}.provision-new
key=${3%/*}/.${3##*/}.provision-new
copy=
[ ! -e "$5" ] || copy=${5%/*}/.${5##*/}.provision-new
trap 'rm -f -- "$certificate" "$key" "$copy"' EXIT
rm -f -- "$certificate" "$key" "$copy"
cat >"$key"
[ "$(digest "$key")" = "$4" ] || { echo "the key did not arrive as it was sent" >&2 && exit 1; }
printf %s "$2" >"$certificate"
chmod 644 -- "$certificate"
if [ -n "$copy" ]; then
    cp -- "$key" "$copy"
    chown --reference="$5" -- "$copy"
fi
sync -- "$certificate" "$key" ${copy:+"$copy"}
trap '' HUP INT TERM
mv -fT -- "$key" "$3"
[ -z "$copy" ] || mv -fT -- "$copy" "$5"
mv -fT -- "$certificate" "$1"
for file in "$1" "$3" ${copy:+"$5"}; do relabel "$file"; done
