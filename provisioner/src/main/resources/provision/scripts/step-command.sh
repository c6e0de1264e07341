#!/bin/sh
# Runs the command $4 in the folder $2, for at most $3 seconds. Afterwards its guard, $1, must hold.
# It is no input, because input can be cut short, and half a command must never run.
command=$4
changing
PATH=$PATH:$BIN_DIR
cd -- "$2" || exit 1
# A file, because a daemon that the command leaves behind would hold a pipe open.
log=$(mktemp "$RECORDS/command.XXXXXX") || exit 1
trap 'rm -f -- "$log"' EXIT
timeout "$3" sh -ec "$command" </dev/null >"$log" 2>&1
status=$?
if [ "$status" != 0 ]; then
    [ "$status" = 124 ] || echo "exit status $status" >&2
    tail -n 20 "$log" | cut -c 1-500 >&2
    exit "$status"
fi
if [ -n "$1" ] && ! timeout 30 sh -c "$1" </dev/null >/dev/null 2>&1; then
    printf 'the command succeeded, but its guard still fails, so it would run every time: %s\n' "$1" >&2
    exit 1
fi
