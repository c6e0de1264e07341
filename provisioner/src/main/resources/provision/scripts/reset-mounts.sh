#!/bin/sh
# The pods' volumes, root file systems and network namespaces. They are unmounted; what they hold is not touched.
owns service kubelet || exit 0

pod_mounts() {
    {
        state_folders kubelet | while IFS= read -r folder; do
            ! erasable "$folder" || printf '%s\n' "$folder/pods" "$folder/plugins"
        done
        printf '%s\n' "$TASKS/k8s.io" /run/containerd/io.containerd.grpc.v1.cri
        containerd_is_shared || echo /var/lib/containerd/tmpmounts
    } | while IFS= read -r folder; do
        top=$(escaped "$(readlink -m -- "$folder")")
        mounts_matching "$top/" | grep -vxF -- "$top" || true
    done | sort -r
}

# Podman names its namespaces as containerd does, so one in which anything but a pod runs is left.
idle_namespaces() {
    pods=$(pod_processes)
    busy=$(for process in /proc/[0-9]*; do
        case $NEWLINE$pods$NEWLINE in *"$NEWLINE${process#/proc/}$NEWLINE"*) ;; *) echo "$process/ns/net" ;; esac
    done | xargs stat -L -c %i 2>/dev/null || true)
    for namespace in /var/run/netns/cni-????????-????-????-????-????????????; do
        ! present "$namespace" || echo "$busy" | grep -qx "$(stat -c %i "$namespace")" || echo "$namespace"
    done
}

each_mount() {
    pod_mounts | sed 's/\\/\\0/g' | while IFS= read -r point; do
        point=$(printf '%b.' "$point")
        "$@" "${point%.}" </dev/null 2>/dev/null || true
    done
}

if listing; then
    pod_mounts | uniq
    idle_namespaces
    exit 0
fi
# Or unmounting a mount inside a volume would spread to the folder that the volume is a view of.
each_mount timeout 10 mount --make-private
each_mount timeout 10 umount
# One that is busy, or whose server is gone.
each_mount timeout 10 umount -l
idle_namespaces | while read -r namespace; do
    umount -l "$namespace" 2>/dev/null || true
    rm -f -- "$namespace"
done
