#!/bin/sh
# Service $1 runs with its previous files, so its previous stamp holds again.
# uses: keep-library
kept=$RECORDS/previous/$1
mv -f -- "$kept/stamp" "$RECORDS/stamps/$1"
keep_running "$1"
rm -rf -- "$kept"
rmdir -- "$RECORDS/previous" 2>/dev/null || true
