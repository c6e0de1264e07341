#!/bin/sh
# Has the apiserver store each Secret again. A patch that changes nothing does so if the key that opened it no longer
# writes. One that has been deleted meanwhile is no failure.
complaints=$(
    { kube get secrets --all-namespaces -o json | kube patch --filename=- --type=merge --patch='{}' >/dev/null; } 2>&1 |
        grep -v -e '(NotFound)' -e 'no objects passed' -e '^Warning:' | head -n 5
)
[ -z "$complaints" ] || { echo "$complaints" >&2 && exit 1; }
