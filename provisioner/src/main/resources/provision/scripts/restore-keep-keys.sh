#!/bin/sh
# Copies the folder of keys $1 to $2, and the files from $3 on that lie elsewhere to the same paths below $2.
set -e
umask 077
keys=$1
copy=$2
shift 2
if [ -d "$keys" ]; then cp -a -- "$keys" "$copy"; else mkdir -p -- "$copy"; fi
for file; do
    case $file in "$keys"/*) ;; *) cp -L --parents -- "$file" "$copy" ;; esac
done
find "$copy" -type f -exec sync -- {} +
