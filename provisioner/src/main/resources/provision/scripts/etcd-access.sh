#!/bin/sh
# Prints why etcd cannot run as its own user; nothing if it can. Each argument is a letter of `test` and a path. With
# "x" the path is yet to be made, perhaps, and the nearest one that exists counts.
if getent passwd etcd >/dev/null && getent group etcd >/dev/null; then
    user=etcd:etcd
elif command -v useradd >/dev/null && [ -w /etc/passwd ]; then
    # A dry run has not made it.
    user=65534:65534
else
    echo "the host has no user etcd, and no useradd that could make one"
    exit 0
fi
for need; do
    path=${need#? }
    case $need in x*) while [ ! -e "$path" ]; do path=$(dirname -- "$path"); done ;; esac
    chroot --userspec="$user" --groups="${user#*:}" / test "-${need%% *}" "$path" 2>/dev/null ||
        echo "the user etcd cannot use $path"
done
