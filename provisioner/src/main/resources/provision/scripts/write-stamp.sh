#!/bin/sh
set -e
stamp=$RECORDS/stamps/$1
shift
mkdir -p "$RECORDS/stamps"
input_digests "$@" >"$RECORDS/stamp.new"
mv -f "$RECORDS/stamp.new" "$stamp"
