#!/bin/sh
# What the kubelet would count, each as "NAME TOTAL AVAILABLE". $1 is its folder and $2 that of the images.
set -e
awk '/^MemTotal:/ { all = $2 } /^MemAvailable:/ { free = $2 } END { printf "memory %.0f %.0f\n", all * 1024, (free ? free : all) * 1024 }' /proc/meminfo
processors=$(grep -c '^processor' /proc/cpuinfo)
echo "cpu $processors $processors"
most=$(cat /proc/sys/kernel/pid_max)
threads=$(cat /proc/sys/kernel/threads-max)
[ "$most" -le "$threads" ] || most=$threads
read -r _ _ _ tasks _ </proc/loadavg
echo "pid $most $((most - ${tasks#*/}))"
# The pod with the most processes and threads. Its cgroup's name ends with its uid, under either driver.
find /sys/fs/cgroup -regex '.*/kubepods.*pod[0-9a-f_-]*\(\.slice\)?/pids\.current' -exec cat {} + 2>/dev/null |
    awk '$1 > most { most = $1 } END { print "busiest-pod", most + 0 }'
for disk in nodefs imagefs; do
    place=$1
    shift
    while [ ! -e "$place" ]; do place=$(dirname -- "$place"); done
    stat -f -c '%S %b %a %c %d' -- "$place" |
        awk -v disk=$disk '{ printf "%s %.0f %.0f\n%s-inodes %.0f %.0f\n", disk, $1 * $2, $1 * $3, disk, $4, $5 }'
done
