#!/bin/sh
# Removes the folder $2 of staged binaries with our records of it, and last the note $1 of an unfinished upgrade.
set -e
staging=$BIN_DIR/${2:?}
rm -rf -- "$staging" "${RECORDS:?}/sums$staging"
grep -vF -- " $staging" "$RECORDS/manifest" >"$RECORDS/manifest.new"
sync -- "$RECORDS/manifest.new"
mv -f -- "$RECORDS/manifest.new" "$RECORDS/manifest"
rm -f -- "$1"
