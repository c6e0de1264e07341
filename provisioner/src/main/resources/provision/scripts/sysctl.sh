#!/bin/sh
[ -e "$1" ] || exit 66
cat "$1"
