#!/bin/sh
# Forgets the service $1, whose definition has been removed, and deletes its file $2.
rm -f -- "$2"
grep -vxF -e "service $1" -e "file $2" "$RECORDS/manifest" >"$RECORDS/manifest.new"
sync -- "$RECORDS/manifest.new"
mv -f -- "$RECORDS/manifest.new" "$RECORDS/manifest"
rm -f -- "$RECORDS/served/$1"
