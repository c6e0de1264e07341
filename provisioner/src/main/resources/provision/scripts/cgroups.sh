#!/bin/sh
# The cgroup controllers that a kubelet would find, and the swap that is on.
set -e
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
    echo "controllers $(cat /sys/fs/cgroup/cgroup.controllers)"
else
    echo "controllers $(sed -n 's/^[^ ]* [^ ]* cgroup \([^ ]*\) .*/\1/p' /proc/self/mounts | tr ',\n' '  ')"
fi
[ ! -e /proc/swaps ] || sed '1d; s/[[:space:]].*//; s/^/swap /' /proc/swaps
