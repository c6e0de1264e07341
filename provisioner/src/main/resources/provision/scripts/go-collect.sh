#!/bin/sh
# Prints piece $2 of the binary in the scratch folder $1, compressed and as base64. Without $2, prints its sha256.
set -e
echo $$ >"$1/busy"
if [ -z "$2" ]; then
    gzip -1 <"$1/out" >"$1/out.gz"
    sha256sum <"$1/out"
else
    dd if="$1/out.gz" bs=1048576 skip=$(($2 * 8)) count=8 2>/dev/null | base64
fi
