#!/bin/sh
# The memory that a child of this shell can get, and the kills for lack of it so far. $1 goes before /proc and /sys.
root=$1
if [ ! -e "$root/proc/meminfo" ]; then
    vm_stat | sed 's/^/vm_stat /'
    exit
fi
sed -n 's/^\([A-Za-z]*\): *\([0-9]*\) kB/meminfo \1 \2/p' "$root/proc/meminfo"
sed -n 's#^oom_kill \([0-9]*\)#kills \1 /proc/vmstat#p' "$root/proc/vmstat" 2>/dev/null

# Prints the existing folders from this process's cgroup up to the mount $1. $2 picks the hierarchy.
lineage() {
    group=$(sed -n "s/^[0-9]*:$2://p" "$root/proc/self/cgroup")
    group=${group%/}
    while [ -n "$group" ]; do
        [ ! -d "$root$1$group" ] || echo "$1$group"
        group=${group%/*}
    done
    echo "$1"
}

# The sum of the lines of the file $1 whose names match $2.
total() {
    sum=0
    while read -r name value; do
        case " $2 " in *" $name "*) sum=$((sum + value)) ;; esac
    done <"$1"
    echo "$sum"
}

if [ -e "$root/sys/fs/cgroup/cgroup.controllers" ]; then
    lineage /sys/fs/cgroup '' | while read -r group; do
        at=$root$group
        [ -r "$at/memory.max" ] || continue
        echo "cgroup $(cat "$at/memory.max") $(cat "$at/memory.current")" \
            "$(total "$at/memory.stat" 'active_file inactive_file slab_reclaimable') $group/memory.max"
        echo "kills $(total "$at/memory.events" oom_kill) $group/memory.events"
    done
else
    lineage /sys/fs/cgroup/memory '\([a-z_]*,\)*memory\(,[a-z_]*\)*' | while read -r group; do
        at=$root$group
        [ -r "$at/memory.limit_in_bytes" ] || continue
        use="$(cat "$at/memory.usage_in_bytes") $(total "$at/memory.stat" 'total_active_file total_inactive_file')"
        echo "cgroup $(cat "$at/memory.limit_in_bytes") $use $group/memory.limit_in_bytes"
        # This one includes the groups above a container's own, which it cannot see.
        inherited=$(total "$at/memory.stat" hierarchical_memory_limit)
        [ "$inherited" = 0 ] || echo "cgroup $inherited $use a cgroup above $group"
        echo "kills $(total "$at/memory.oom_control" oom_kill) $group/memory.oom_control"
    done
fi
[ -n "$root" ] || dmesg 2>/dev/null | grep 'Killed process' | tail -n 5 | sed 's/^/kernel /'
