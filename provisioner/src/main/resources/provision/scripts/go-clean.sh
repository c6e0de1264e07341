#!/bin/sh
# Ends a build that still runs in the scratch folder $1, and removes the folder.
if [ -e "$1/building" ]; then
    kill -KILL "-$(cat "$1/building")" 2>/dev/null && sleep 1
fi
chmod -R u+w "$1"
rm -rf "$1"
