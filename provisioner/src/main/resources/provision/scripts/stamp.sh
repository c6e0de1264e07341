#!/bin/sh
# Which inputs ($2...) differ from those that service $1 was last started with and found healthy. Without any, those
# that it had then.
stamp=$RECORDS/stamps/$1
shift
[ -f "$stamp" ] || exit 66
[ $# -gt 0 ] || while IFS= read -r line; do set -- "$@" "${line#* }"; done <"$stamp"
input_digests "$@" | grep -vxF -f "$stamp" | cut -d ' ' -f 2-
