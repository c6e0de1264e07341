#!/bin/sh
# Runs before containerd starts. With cgroup v1, systemd can leave a pod's first process in the devices cgroup of its
# slice. runc then finds no process in that container, and containerd 1.7 takes it for leaked, which restarts the pod.
cd /sys/fs/cgroup/systemd 2>/dev/null || exit 0
for scope in kubepods.slice/*/cri-containerd-*.scope kubepods.slice/*/*/cri-containerd-*.scope; do
    members=/sys/fs/cgroup/devices/$scope/cgroup.procs
    if [ ! -e "$members" ] || read -r _ <"$members"; then continue; fi
    while read -r pid; do echo "$pid" >"$members"; done <"$scope/cgroup.procs"
done
