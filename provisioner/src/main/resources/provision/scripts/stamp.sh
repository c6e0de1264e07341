#!/bin/sh
# Which inputs ($2...) differ from those that service $1 was last started with and found healthy.
stamp=$RECORDS/stamps/$1
shift
[ -f "$stamp" ] || exit 66
input_digests "$@" | grep -vxF -f "$stamp" | cut -d ' ' -f 2-
