#!/bin/sh
# The cgroup controllers that a kubelet would find, and the swap that is on.
# With $1 "enabled", also those that have yet to be mounted.
set -e
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
    read -r controllers </sys/fs/cgroup/cgroup.controllers || true
    echo "controllers $controllers"
elif [ "$1" = enabled ]; then
    echo "controllers $(awk '$4 == 1 { printf "%s ", $1 }' /proc/cgroups)"
else
    echo "controllers $(sed -n 's/^[^ ]* [^ ]* cgroup \([^ ]*\) .*/\1/p' /proc/self/mounts | tr ',\n' '  ')"
fi
# Where a Raspberry Pi's firmware reads the kernel's command line. The second may be only a note that it has moved.
for file in /boot/firmware/cmdline.txt /boot/cmdline.txt; do
    [ ! -f "$file" ] || echo "cmdline $file"
done
[ -e /proc/swaps ] || exit 0
while read -r area _; do
    [ "$area" = Filename ] || echo "swap $area"
done </proc/swaps
