#!/bin/sh
# "compact": drops the cluster's history. "room FOLDER": how many MiB that data folder lacks for a second database.
# "defrag": writes this member's database anew.
# uses: etcd-library
set -e
listening 127.0.0.1 2379
status=$(member endpoint status --write-out json)
case $1 in
compact)
    answer=$(member compact --physical --command-timeout 20m "$(status_field "$status" revision)" 2>&1) ||
        case $answer in *'has been compacted'*) ;; *) echo "$answer" >&2 && exit 1 ;; esac
    ;;
room)
    lack=$(($(status_field "$status" dbSizeInUse) * 5 / 4 + 67108864 - $(free_bytes "$2")))
    echo $((lack > 0 ? lack / 1048576 + 1 : 0))
    ;;
defrag)
    # Each member compacts at its own pace, and counts the freed pages only at its next commit.
    for _ in $(seq 300); do
        before=$(status_field "$status" dbSizeInUse)
        sleep 1
        status=$(member endpoint status --write-out json)
        [ "$(status_field "$status" dbSizeInUse)" -lt "$before" ] || break
    done
    member defrag --command-timeout 20m
    ;;
esac
