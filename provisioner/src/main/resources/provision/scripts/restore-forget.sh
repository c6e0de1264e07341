#!/bin/sh
# Has the services from $3 on restarted by their stages, however this run ends, and notes that in the marker $1.
# The copies for a rollback and the note $2 of an unfinished upgrade go too: they belong to the data being replaced.
set -e
marker=$1
upgrade=$2
shift 2
changing
if [ -e "$marker" ] && ! grep -q '^stopped ' -- "$marker"; then
    echo "stopped yes" >>"$marker"
    sync -- "$marker"
fi
for service; do
    rm -f -- "$RECORDS/stamps/$service"
done
rm -rf -- "$RECORDS/previous" "$RECORDS/running" "$RECORDS/rollout" "$upgrade"
