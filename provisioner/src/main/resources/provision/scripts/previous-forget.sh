#!/bin/sh
# Drops the kept files of each service that has since been found healthy with newer ones.
for outlived in "$RECORDS"/previous/*/outlived; do
    [ ! -e "$outlived" ] || { rm -f -- "${outlived%/*}/stamp" && rm -rf -- "${outlived%/*}"; }
done
rmdir -- "$RECORDS/previous" 2>/dev/null || true
