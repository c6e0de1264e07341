#!/bin/sh
# Makes $2 the one line of the record $1, or without $2 removes that.
set -e
[ $# = 2 ] || exec rm -f -- "$RECORDS/$1"
printf '%s\n' "$2" >"$RECORDS/$1.new"
sync -- "$RECORDS/$1.new"
mv -f -- "$RECORDS/$1.new" "$RECORDS/$1"
