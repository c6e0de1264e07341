#!/bin/sh
# Puts the kept files of service $1 back. They stay kept, so this can be cut short and repeated.
set -e
kept=$RECORDS/previous/$1
changing
rm -f -- "$RECORDS/stamps/$1" "$kept/outlived"
cd "$kept/files"
find . ! -type d | while IFS= read -r file; do
    target=${file#.}
    [ "$(stat -c %d:%i -- "$file")" != "$(stat -c %d:%i -- "$target" 2>/dev/null)" ] || continue
    staged=${target%/*}/.${target##*/}.provision-new
    rm -f -- "$staged"
    cp -al -- "$file" "$staged" 2>/dev/null || cp -a -- "$file" "$staged"
    sync -- "$staged"
    mv -fT -- "$staged" "$target"
done
# The definition that is back names no file of secrets, if there was none.
! grep -qxF "absent /etc/provision/$1.env" "$kept/stamp" || rm -f -- "/etc/provision/$1.env"
