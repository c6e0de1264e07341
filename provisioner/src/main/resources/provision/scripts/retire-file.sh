#!/bin/sh
# Removes files of ours that are no longer wanted, each with a copy for whatever may yet be taken back.
# uses: keep-library
changing
for file; do
    for stamp in "$RECORDS"/stamps/*; do
        # Its service has yet to be restarted without it, by a stage that this run left out.
        ! lists "$stamp" "$file" || exit 0
    done
done
for file; do
    keep_for_rollout "$file"
    for kept in "$RECORDS"/previous/*; do
        [ ! -e "$file" ] || ! lists "$kept/stamp" "$file" || keep_as "$file" "$kept" "$file"
    done
    [ ! -e "$file" ] || [ ! -d "$ROLLOUT/files" ] || keep_as "$file" "$ROLLOUT" "$file"
    remove_file "$file"
done
