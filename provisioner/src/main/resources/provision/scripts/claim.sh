#!/bin/sh
# Lists in the manifest what the daemons will make or change by themselves, and how it was before.
# Usage: list|take CLAIM..., each "state SERVICE FOLDER", "directory FOLDER", "sysctl PATH" or "service NAME".
set -e
mode=$1
shift
newline='
'

absent_parents() {
    [ -e "$1" ] || [ -L "$1" ] || { absent_parents "$(dirname -- "$1")" && own directory "$1"; }
}

# A folder that is there already keeps what it holds. One with another containerd's or etcd's data is never ours.
claim_state() {
    absent_parents "$(dirname -- "$2")"
    [ ! -e "$2" ] || own kept "$2"
    # containerd sets the mode of its folders.
    remember_access "$2"
    for entry in "$2"/* "$2"/.[!.]* "$2"/..?*; do
        [ -e "$entry" ] || [ -L "$entry" ] || continue
        case ${entry##*/} in
        *"$newline"* | io.containerd.metadata.* | containerd.sock | wal | snap | *.wal) own shared "$2" ;;
        *) own kept "$entry" ;;
        esac
    done
    own state "$1 $2"
}

[ "$mode" = list ] || changing
claimed=$newline$(grep -s '^claimed ' "$RECORDS/manifest" || true)$newline
for claim; do
    case $claimed in *"${newline}claimed $claim$newline"*) continue ;; esac
    [ "$mode" = take ] || { echo "$claim" && continue; }
    thing=${claim#* }
    case $claim in
    state\ *) claim_state "${thing%% *}" "$(readlink -m -- "${thing#* }")" ;;
    directory\ *) absent_parents "$thing" ;;
    sysctl\ *) [ ! -r "$thing" ] || grep -q "^sysctl $thing " "$RECORDS/manifest" || own sysctl "$thing $(cat "$thing")" ;;
    service\ *) owns service "$thing" || remember_service displaced "$thing" ;;
    esac
    own claimed "$claim"
done
