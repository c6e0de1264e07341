#!/bin/sh
# Gives this process the OOM score $1 and a cgroup that does not swap, as far as the host allows either.
{
    echo "$1" >/proc/$$/oom_score_adj
    own=provision-$UPSTART_JOB
    if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
        echo +memory >/sys/fs/cgroup/cgroup.subtree_control && mkdir -p "/sys/fs/cgroup/$own" &&
            echo 0 >"/sys/fs/cgroup/$own/memory.swap.max" && echo $$ >"/sys/fs/cgroup/$own/cgroup.procs"
    else
        # The kubelet wants its cpu and memory cgroups to have one name.
        sed -En 's#^[^ ]* (/sys/fs/cgroup/[^ ]*) cgroup [^ ]*,(cpu|memory)[, ].*#\1#p' /proc/mounts |
            while read -r hierarchy; do
                mkdir -p "$hierarchy/$own" && echo $$ >"$hierarchy/$own/tasks"
                [ ! -e "$hierarchy/$own/memory.swappiness" ] || echo 0 >"$hierarchy/$own/memory.swappiness"
            done
    fi
} 2>/dev/null
