#!/bin/sh
# The containerd configuration $1 without its comments, unless it is ours.
[ -e "$1" ] && ! owns_file "$1" || exit 66
sed 's/#.*//' "$1"
