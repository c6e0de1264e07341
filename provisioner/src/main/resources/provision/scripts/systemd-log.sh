#!/bin/sh
# The end of service $1's log, from our last start of it if that was in this boot.
journalctl --sync 2>/dev/null
since=$(cat "/run/provision/$1.started" 2>/dev/null) || since=0
# journalctl takes microseconds at most.
case $since in *.?????????) since=${since%???} ;; esac
# Beside --since, --lines counts from the start unless the order is reversed.
lines=$(journalctl --unit "$1.service" --boot --since "@$since" --reverse --lines 600 --output cat --no-pager --all --quiet) || exit
printf '%s\n' "$lines" | tac
