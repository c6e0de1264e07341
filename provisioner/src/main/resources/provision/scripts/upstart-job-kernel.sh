#!/bin/sh
# What systemd does for containers at boot, and upstart leaves undone.
[ ! -e /etc/modules-load.d/provision.conf ] || xargs modprobe -a </etc/modules-load.d/provision.conf
# Again, because the bridge's settings do not exist until its module is loaded.
[ ! -e /etc/sysctl.d/90-provision.conf ] || while read -r name _ value; do
    path=/proc/sys/$(echo "$name" | tr . /)
    grep -qx "$value" "$path" || echo "$value" >"$path"
done </etc/sysctl.d/90-provision.conf
mount --make-rshared /
if [ ! -e /sys/fs/cgroup/cgroup.controllers ]; then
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
fi
