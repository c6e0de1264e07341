#!/bin/sh
# Those that keep upstart's jobs from swapping.
entries service | while read -r job; do
    for group in "/sys/fs/cgroup/provision-$job" /sys/fs/cgroup/*/"provision-$job"; do
        { [ -d "$group" ] && [ ! -L "${group%/*}" ]; } || continue
        if listing; then echo "$group"; else rmdir -- "$group" 2>/dev/null || true; fi
    done
done

# The kubelet's cgroups. Those around a host that is itself a pod are not.
owns service kubelet && ! grep -qs kubepods /proc/1/cgroup || exit 0
if ! listing && [ -d /run/systemd/system ]; then
    systemctl stop kubepods.slice 2>/dev/null || true
    systemctl reset-failed 'cri-containerd-*' 2>/dev/null || true
fi
for group in /sys/fs/cgroup/kubepods /sys/fs/cgroup/kubepods.slice /sys/fs/cgroup/*/kubepods /sys/fs/cgroup/*/kubepods.slice; do
    { [ -d "$group" ] && [ ! -L "${group%/*}" ]; } || continue
    if listing; then echo "$group"; else find "$group" -depth -type d -exec rmdir {} + 2>/dev/null || true; fi
done
