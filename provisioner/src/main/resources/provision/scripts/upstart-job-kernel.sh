#!/bin/sh
# What systemd does for containers at boot, and upstart leaves undone.
[ ! -e /etc/modules-load.d/provision.conf ] || xargs modprobe -a </etc/modules-load.d/provision.conf
# Again, because the bridge's settings do not exist until its module is loaded.
[ ! -e /etc/sysctl.d/90-provision.conf ] || while read -r name _ value; do
    path=/proc/sys/$(echo "$name" | tr . /)
    grep -qx "$value" "$path" || echo "$value" >"$path"
done </etc/sysctl.d/90-provision.conf
mount --make-rshared /
