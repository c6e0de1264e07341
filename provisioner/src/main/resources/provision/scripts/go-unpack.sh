#!/bin/sh
# Unpacks the checkout on stdin into the folder $2 of the scratch folder $1.
echo $$ >"$1/busy"
mkdir -p "$1/$2" && tar -xzmf - --no-same-owner -C "$1/$2" && exit
cat >/dev/null
exit 1
