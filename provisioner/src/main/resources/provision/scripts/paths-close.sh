#!/bin/sh
# Reports which senders were heard, then ends the listeners of paths-listen and waits until their ports are free.
# $1: their folder, or "all" for whatever an interrupted run left. Then the senders to wait for.
which=$1
shift

ours() {
    # shellcheck disable=SC3013 # every sh of Linux has -ef
    [ "/proc/$1/cwd" -ef "$folder" ]
}

for folder in /run/provision-listen.*; do
    [ -d "$folder" ] || continue
    [ "$which" = all ] || [ "$which" = "$folder" ] || continue
    tries=0
    for sender; do
        until grep -qaF "<$sender>" "$folder/heard"; do
            [ $((tries += 1)) -le 20 ] || continue 2
            sleep 0.05
        done
        echo "heard $sender"
    done
    # Each is a `timeout`, which passes the signal on and outlives its child.
    while read -r pid; do
        ! ours "$pid" || kill "$pid"
    done <"$folder/pids"
    while read -r pid; do
        while ours "$pid"; do sleep 0.01; done
    done <"$folder/pids"
    rm -rf "$folder"
done
