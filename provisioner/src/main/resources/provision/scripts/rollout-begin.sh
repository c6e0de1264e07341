#!/bin/sh
# Begins the node's turn, or goes on with one that was cut short. From now on each file that changes is kept.
# $1: what worked before. Then the node's services.
# uses: keep-library
changing
if [ ! -e "$ROLLOUT/baseline" ] || [ -e "$ROLLOUT/passed" ]; then rm -rf -- "$ROLLOUT"; fi
mkdir -p "$ROLLOUT/stamps"
baseline=$1
shift
for service; do
    keep_edited "$service"
    stamp=$RECORDS/stamps/$service
    kept=$RECORDS/previous/$service
    # Its binary and its certificates were replaced by earlier stages.
    if [ -f "$kept/stamp" ] && [ ! -e "$kept/outlived" ]; then
        stamp=$kept/stamp
        kept_paths "$kept" | while IFS= read -r path; do keep_as "$kept/files$path" "$ROLLOUT" "$path"; done
        [ ! -f "$kept/edited" ] || cat "$kept/edited" >>"$ROLLOUT/edited"
    fi
    [ ! -f "$stamp" ] || [ -e "$ROLLOUT/baseline" ] || cp -- "$stamp" "$ROLLOUT/stamps/$service"
done
grep -hsm 1 '^token ' /var/run/provision.lease /run/provision.lease | head -n 1 >"$ROLLOUT/run"
printf '%s\n' "$baseline" >"$ROLLOUT/part"
sync -- "$ROLLOUT/part"
mv -f -- "$ROLLOUT/part" "$ROLLOUT/baseline"
