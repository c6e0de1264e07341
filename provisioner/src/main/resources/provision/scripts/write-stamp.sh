#!/bin/sh
# uses: keep-library
stamp=$RECORDS/stamps/$1
shift
mkdir -p "$RECORDS/stamps" "$RECORDS/served"
: >"$RECORDS/served/${stamp##*/}"
[ ! -d "$RECORDS/previous/${stamp##*/}" ] || : >"$RECORDS/previous/${stamp##*/}/outlived"
input_digests "$@" >"$RECORDS/stamps/.${stamp##*/}"
mv -f "$RECORDS/stamps/.${stamp##*/}" "$stamp"
keep_running "${stamp##*/}"
