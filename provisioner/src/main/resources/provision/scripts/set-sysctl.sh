#!/bin/sh
set -e
changing
grep -q "^sysctl $1 " "$RECORDS/manifest" 2>/dev/null || own sysctl "$1 $(cat "$1")"
echo "$2" >"$1"
