#!/bin/sh
# $1's mode, owner and sha256; with a second argument, its content too.
[ -e "$1" ] || exit 66
set -e
stat -L -c '%a %u' -- "$1"
digest "$1"
[ -z "${2-}" ] || head -c 1048576 -- "$1" | base64
