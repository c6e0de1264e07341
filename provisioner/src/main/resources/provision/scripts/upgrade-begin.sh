#!/bin/sh
# Notes in the file $1 that an upgrade has begun, after the backup $2. Each further argument is a release and its goal.
set -e
changing
note=$1
printf 'format 1\nbackup %s\n' "$2" >"$note.new"
shift 2
for goal; do echo "goal $goal"; done >>"$note.new"
sync -- "$note.new"
mv -f -- "$note.new" "$note"
