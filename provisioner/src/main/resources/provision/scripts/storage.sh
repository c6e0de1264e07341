#!/bin/sh
# Usage: FOLDER... -- FILE...
# For each folder, in order, the file system that holds it or would; then the size of each file that is there.
set -e
while [ "$1" != -- ]; do
    place=$1
    shift
    while [ ! -e "$place" ]; do place=$(dirname -- "$place"); done
    place=$(readlink -f -- "$place")
    found=
    longest=0
    # Of mounts on one point, the last covers the others.
    while read -r _ point type options _; do
        case $point in *\\*) point=$(printf '%s\n' "$point" | sed 's/\\040/ /g') ;; esac
        case $place/ in "${point%/}"/*)
            if [ ${#point} -ge "$longest" ]; then
                longest=${#point}
                found="$type $options $point"
            fi
            ;;
        esac
    done </proc/self/mounts
    device=$(stat -c %d -- "$place")
    room=$(stat -f -c '%S %a %b %d %c' -- "$place")
    echo "folder $device $room $found"
done
shift
for file; do
    [ ! -f "$file" ] || stat -L -c 'file %s %n' -- "$file"
done
