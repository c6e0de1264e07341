#!/bin/sh
# The KiB that a restore can use in the data folder $1, which may not exist yet. What killed ones left there is freed.
set -e
folder=$1
while [ ! -d "$folder" ]; do folder=$(dirname -- "$folder"); done
blocks=$(stat -f -c %a -- "$folder")
size=$(stat -f -c %S -- "$folder")
free=$((blocks * size / 1024))
for left in "$1"/restoring-*; do
    [ ! -d "$left" ] || free=$((free + $(du -sk -- "$left" | cut -f 1)))
done
echo "$free"
