#!/bin/sh
# The end of the log $1, from the last line that begins with $2. The older file is there for just after a rotation.
for file in "$1.1" "$1"; do
    [ ! -e "$file" ] || tail -n 600 "$file"
done | tail -n 600 | awk -v mark="$2" '
    index($0, mark) == 1 { count = 0; next }
    { lines[++count] = $0 }
    END { for (at = 1; at <= count; at++) print lines[at] }'
