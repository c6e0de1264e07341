#!/bin/sh
# Makes a private scratch folder in $1 and prints its path. With $2, it removes itself once it has been idle for ten
# minutes, in case the controller dies.
set -e
mkdir -p "$1"
scratch=$(mktemp -d "$1/provision-build.XXXXXX")
echo $$ >"$scratch/busy"
if [ -n "$2" ]; then
    # shellcheck disable=SC2016 # the inner shell expands them
    setsid sh -c 'idle=0
        while [ -d "$1" ] && [ $idle -lt 300 ]; do
            sleep 2
            if kill -0 "$(cat "$1/busy")"; then idle=0; else idle=$((idle + 1)); fi
        done
        chmod -R u+w "$1"
        rm -rf "$1"' - "$scratch" </dev/null >/dev/null 2>&1 &
fi
echo "$scratch"
