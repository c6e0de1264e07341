#!/bin/sh
# Prints the backup $1, or says which there are.
if [ ! -f "$1" ]; then
    echo "there is no such file; the host has: $(cd "$RECORDS" && find "$PWD/backups" "$PWD/snapshots" -name '*.backup*' -o -name '2*.db' 2>/dev/null | sort | xargs | grep . || echo none)" >&2
    exit 1
fi
cat -- "$1"
