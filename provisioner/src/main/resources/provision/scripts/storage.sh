#!/bin/sh
# Usage: FOLDER... -- FILE...
# For each folder, in order, the file system that holds it or would; then the size of each file that is there.
set -ef
# A shell's read takes a byte at a time, and a node can have thousands of mounts.
mounts=$(cat /proc/self/mounts)
IFS='
'
places=
while [ "$1" != -- ]; do
    place=$1
    shift
    while [ ! -e "$place" ]; do
        case $place in /*/*) place=${place%/*} ;; *) place=$(dirname -- "$place") ;; esac
    done
    if [ -d "$place" ]; then cd -P -- "$place" && place=$PWD; else place=$(readlink -f -- "$place"); fi
    places=$places$place$IFS
done
shift

# shellcheck disable=SC2086 # one on each line
devices=$(stat -c %d -- $places)$IFS
# shellcheck disable=SC2086
rooms=$(stat -f -c '%S %a %b %d %c' -- $places)$IFS
for place in $places; do
    found=
    longest=0
    # Of mounts on one point, the last covers the others.
    for mount in $mounts; do
        point=${mount#* }
        rest=${point#* }
        point=${point%% *}
        case $point in *\\*) point=$(printf '%s\n' "$point" | sed 's/\\040/ /g') ;; esac
        # The slash is inside the quotes: bash 5.2 matches nothing after a quoted expansion that trims to nothing.
        case $place/ in "${point%/}/"*)
            if [ ${#point} -ge "$longest" ]; then
                longest=${#point}
                found="${rest% * *} $point"
            fi
            ;;
        esac
    done
    echo "folder ${devices%%"$IFS"*} ${rooms%%"$IFS"*} $found"
    devices=${devices#*"$IFS"}
    rooms=${rooms#*"$IFS"}
done
for file; do
    shift
    [ ! -f "$file" ] || set -- "$@" "$file"
done
[ $# = 0 ] || stat -L -c 'file %s %n' -- "$@"
