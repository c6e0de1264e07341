#!/bin/sh
# Memory and processors, with every cgroup limit that would bind a system service. A login's own limits do not count.
set -e
sed -n 's/^MemTotal: *\([0-9]*\) kB/memory-kib \1/p' /proc/meminfo
printf 'processors '
nproc

line_of() {
    read -r line <"$1"
    echo "$line"
}

# Prints the folders from the services' cgroup up to the mount $1. $2 picks the hierarchy in /proc/1/cgroup.
lineage() {
    group=$(sed -n "s/^[0-9]*:$2://p" /proc/1/cgroup)
    group=${group%/init.scope}
    group=${group%/}/system.slice
    while [ -n "$group" ]; do
        echo "$1$group"
        group=${group%/*}
    done
    echo "$1"
}

root=/sys/fs/cgroup
if [ -e $root/cgroup.controllers ]; then
    lineage $root '' | while read -r folder; do
        [ ! -e "$folder/memory.max" ] || echo "memory-limit $(line_of "$folder/memory.max") $folder/memory.max"
        [ ! -e "$folder/cpu.max" ] || echo "cpu-limit $(line_of "$folder/cpu.max") $folder/cpu.max"
    done
else
    lineage $root/memory memory | while read -r folder; do
        # This one includes the limits of groups above a container's own.
        [ ! -e "$folder/memory.stat" ] ||
            echo "memory-limit $(sed -n 's/^hierarchical_memory_limit //p' "$folder/memory.stat") $folder"
    done
    lineage $root/cpu '\(cpuacct,\)*cpu\(,cpuacct\)*' | while read -r folder; do
        [ ! -e "$folder/cpu.cfs_quota_us" ] ||
            echo "cpu-limit $(line_of "$folder/cpu.cfs_quota_us") $(line_of "$folder/cpu.cfs_period_us") $folder"
    done
fi
