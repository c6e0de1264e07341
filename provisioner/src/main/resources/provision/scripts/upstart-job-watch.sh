#!/bin/sh
# Beside the daemon that this shell becomes: keeps its log $1 near $2 bytes, with one older part, and ends it after $3
# minutes unless that is 0. A host may have no logrotate, and a day is long for a daemon that logs in a loop.
(
    minutes=0
    while kill -0 $$; do
        if [ "$(stat -c %s "$1")" -gt "$2" ]; then
            (umask 027 && tail -c "$2" "$1" >"$1.1")
            true >"$1"
        fi
        [ "$3" = 0 ] || [ $minutes -lt "$3" ] || kill $$
        sleep 60 || break
        minutes=$((minutes + 1))
    done
) </dev/null >/dev/null 2>&1 &
