#!/bin/sh
# Mounts the cgroup v1 controllers, which upstart leaves undone. Jobs start together, so they take turns.
if [ ! -e /sys/fs/cgroup/cgroup.controllers ]; then
    (
        flock -w 10 9
        grep -q '^[^ ]* /sys/fs/cgroup ' /proc/mounts || mount -t tmpfs -o mode=755 cgroup /sys/fs/cgroup
        # Controllers that are in use already can only be mounted in the groups that they form.
        {
            cut -d : -f 2 /proc/self/cgroup | grep -v =
            # A container must not make new groups in its machine's kernel.
            [ -e /.dockerenv ] || [ -e /run/.containerenv ] || grep -qa container= /proc/1/environ ||
                awk '$2 == 0 && $4 == 1 { print $1 }' /proc/cgroups
        } | while read -r group; do
            [ -n "$group" ] || continue
            grep -Eq "^[^ ]* /sys/fs/cgroup/[^ ]* cgroup [^ ]*,${group%%,*}[, ]" /proc/mounts && continue
            mkdir -p "/sys/fs/cgroup/$group" && mount -t cgroup -o "$group" cgroup "/sys/fs/cgroup/$group" && continue
            rmdir "/sys/fs/cgroup/$group"
        done
    ) 9</var/run/provision
fi
