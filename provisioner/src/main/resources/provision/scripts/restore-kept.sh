#!/bin/sh
# The folders in the data folder $1 to which restores have moved earlier data, the oldest first.
set -- "$1"/before-restore-*
[ -d "$1" ] || exit 66
printf '%s\n' "$@"
