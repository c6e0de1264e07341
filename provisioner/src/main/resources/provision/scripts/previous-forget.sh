#!/bin/sh
# Drops the kept files of each service that has since been found healthy with newer ones, and those of a node that has
# passed its turn.
[ ! -e "$RECORDS/rollout/passed" ] || { rm -f -- "$RECORDS/rollout/baseline" && rm -rf -- "$RECORDS/rollout"; }
for outlived in "$RECORDS"/previous/*/outlived; do
    [ ! -e "$outlived" ] || { rm -f -- "${outlived%/*}/stamp" && rm -rf -- "${outlived%/*}"; }
done
rmdir -- "$RECORDS/previous" 2>/dev/null || true
