#!/bin/sh
# What the marker $1 says of an unfinished restore.
[ -e "$1" ] || exit 66
cat -- "$1"
