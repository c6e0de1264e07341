#!/bin/sh
# Notes in the file $1 that an upgrade has begun, after the backup $2.
set -e
changing
printf 'format 1\nbackup %s\n' "$2" >"$1.new"
sync -- "$1.new"
mv -f -- "$1.new" "$1"
