#!/bin/sh
# Memory and processors, with every cgroup limit that would bind a system service. A login's own limits do not count.
set -e
# Sets value to the word after the key $1 in the file $2.
look_up() {
    value=
    while read -r key word _; do
        [ "$key" != "$1" ] || { value=$word && break; }
    done <"$2"
}

look_up MemTotal: /proc/meminfo
echo "memory-kib $value"
printf 'processors '
nproc

# Calls $3 with each folder from the services' cgroup up to the mount $1. $2 is the controller, or empty for cgroup v2.
lineage() {
    group=
    while IFS=: read -r _ controllers path; do
        case ,$controllers, in *",$2,"*) group=$path ;; esac
    done </proc/1/cgroup
    group=${group%/init.scope}
    group=${group%/}/system.slice
    while [ -n "$group" ]; do
        "$3" "$1$group"
        group=${group%/*}
    done
    "$3" "$1"
}

unified() {
    [ ! -e "$1/memory.max" ] || { read -r value <"$1/memory.max" && echo "memory-limit $value $1/memory.max"; }
    [ ! -e "$1/cpu.max" ] || { read -r value <"$1/cpu.max" && echo "cpu-limit $value $1/cpu.max"; }
}

memory() {
    [ -e "$1/memory.stat" ] || return 0
    # This one includes the limits of groups above a container's own.
    look_up hierarchical_memory_limit "$1/memory.stat"
    echo "memory-limit $value $1"
}

processor() {
    [ -e "$1/cpu.cfs_quota_us" ] || return 0
    read -r quota <"$1/cpu.cfs_quota_us"
    read -r period <"$1/cpu.cfs_period_us"
    echo "cpu-limit $quota $period $1"
}

root=/sys/fs/cgroup
if [ -e $root/cgroup.controllers ]; then
    lineage $root '' unified
else
    lineage $root/memory memory memory
    lineage $root/cpu cpu processor
fi
