#!/bin/sh
# Whose the file $1 is and is to be, as uid:gid, given the user $2 and the group $3. Either may be empty.
number() {
    case $2 in
    '') echo "$3" ;;
    *[!0-9]*) getent "$1" "$2" | cut -d : -f 3 | grep . ;;
    *) echo "$2" ;;
    esac
}

held=0:0
if [ -f "$1" ]; then
    held=$(stat -L -c %u:%g -- "$1") || exit 1
elif [ -e "$1" ]; then
    echo "obstacle=it is a $(stat -L -c %F -- "$1"); end dest with / to copy into a folder"
fi
user=$(number passwd "$2" "${held%:*}") || echo "obstacle=the host has no user $2"
group=$(number group "$3" "${held#*:}") || echo "obstacle=the host has no group $3"
echo "held=$held"
echo "wanted=$user:$group"
