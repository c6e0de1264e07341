#!/bin/sh
# "held" if this host has the address $1. Else the hardware address of whoever answers for it, if anyone does.
if ip -4 -o address show | grep -qF " $1/"; then
    echo held
else
    listening "$1" "$2" 2>/dev/null
    ip neighbour show "$1" | sed -n 's/.* lladdr \([^ ]*\) .*REACHABLE.*/\1/p'
fi
