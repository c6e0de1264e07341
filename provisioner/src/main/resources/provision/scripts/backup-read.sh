#!/bin/sh
# Prints the backup $1, or says which there are.
if [ ! -f "$1" ]; then
    echo "there is no such file; $RECORDS/backups has: $(cd "$RECORDS/backups" 2>/dev/null && echo *.backup*)" >&2
    exit 1
fi
cat -- "$1"
