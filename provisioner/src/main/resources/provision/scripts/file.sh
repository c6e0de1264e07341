#!/bin/sh
# $1's mode, owner and sha256; with a second argument, its content too. Where that is all of it, the sum is left to the
# controller, and is "-".
[ -e "$1" ] || exit 66
set -e
facts=$(stat -L -c '%a %u %s' -- "$1")
echo "${facts% *}"
if [ -n "${2-}" ] && [ -f "$1" ] && [ "${facts##* }" -le 1048576 ]; then
    echo -
    exec base64 -- "$1"
fi
digest "$1"
[ -z "${2-}" ] || head -c 1048576 -- "$1" | base64
