#!/bin/sh
# Runs probes one after another, each with its own time limit, status and output. $1: a marker, $2: the library.
marker=$1
library=$2
shift 2
# The timeout of CentOS 6 has no -k.
grace=1
timeout -k 1 5 true 2>/dev/null || grace=
while [ $# -gt 0 ]; do
    { complaint=$(timeout ${grace:+-k "$grace"} "$1" sh -c "$library
$2" probe 2>&1 >&3 3>&- </dev/null); status=$?; } 3>&1
    printf '\n%s\n%s\n%s\n%s\n' "$marker" "$status" "$complaint" "$marker"
    shift 2
done
