#!/bin/sh
# Each file in the folder $1, on a line in base64.
for file in "$1"/*.yaml; do
    [ ! -f "$file" ] || { base64 -w 0 <"$file" && echo; } || exit
done
