#!/bin/sh
# What our binary $1 says of its version. If it is remembered to have the sha256 $2, that is known to be $3.
if [ -f "$RECORDS/sums$BIN_DIR/$1" ] && [ "$(digest "$BIN_DIR/$1")" = "$2" ]; then
    echo "$3"
else
    cd / && exec "$BIN_DIR/$1" --version
fi
