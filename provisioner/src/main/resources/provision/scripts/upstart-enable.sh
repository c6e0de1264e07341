#!/bin/sh
# A job starts at boot unless its override says "manual".
set -e
changing
for job; do
    override=/etc/init/$job.override
    grep -qs '^[[:space:]]*manual' "$override" || continue
    sed -i '/^[[:space:]]*manual/d' "$override"
    [ -s "$override" ] || rm "$override"
    initctl reload-configuration
done
