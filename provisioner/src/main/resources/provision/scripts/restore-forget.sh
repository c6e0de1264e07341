#!/bin/sh
# Has the services from $2 on restarted by their stages, however this run ends, and notes that in the marker $1.
# The copies for a rollback go too: they belong to the data that is being replaced.
set -e
marker=$1
shift
changing
if [ -e "$marker" ] && ! grep -q '^stopped ' -- "$marker"; then
    echo "stopped yes" >>"$marker"
    sync -- "$marker"
fi
for service; do
    rm -f -- "$RECORDS/stamps/$service"
done
rm -rf -- "$RECORDS/previous"
