#!/bin/sh
# Ends the node's turn. $1 is "passed", after which the files are kept until the run ends; "dropped"; or "undone",
# followed by the node's services, whose stamps of before the turn then hold again.
# uses: keep-library
rm -f -- "$ROLLOUT/run"
[ "$1" != passed ] || { : >"$ROLLOUT/passed" && exit 0; }
shift
for service; do
    rm -rf -- "$RECORDS/previous/$service" "$RECORDS/stamps/$service"
    [ -f "$ROLLOUT/stamps/$service" ] || continue
    cp -- "$ROLLOUT/stamps/$service" "$RECORDS/stamps/$service"
    keep_running "$service"
done
rm -f -- "$ROLLOUT/baseline"
rm -rf -- "$ROLLOUT"
rmdir -- "$RECORDS/previous" 2>/dev/null || true
