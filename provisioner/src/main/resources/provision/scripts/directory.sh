#!/bin/sh
[ -e "$1" ] || exit 66
stat -L -c '%a' -- "$1"
