#!/bin/sh
# What the daemons wrote, and the folders that are ours as a whole.

# Whether service $1 makes an entry named $2 in its folders. Any other may be a pod's host path.
makes() {
    case $1:$2 in
    kubelet:pods | kubelet:plugins | kubelet:plugins_registry | kubelet:pod-resources | kubelet:device-plugins) ;;
    kubelet:checkpoints | kubelet:image_manager | kubelet:pki | kubelet:*_state | kubelet:.[0-9]*) ;;
    # The pods' logs, the folder of volume plugins, and the leases of addresses.
    kubelet:*_*_????????????????????????????????* | kubelet:volume) ;;
    kubelet:lock | kubelet:last_reserved_ip.* | kubelet:[0-9]*.[0-9]*.[0-9]*.[0-9]*) ;;
    containerd:io.containerd.* | containerd:tmpmounts | containerd:containerd.sock* | containerd:s) ;;
    containerd:runc | containerd:fifo | containerd:bin | containerd:lib) ;;
    kube-apiserver:audit.log | kube-apiserver:audit-????-??-??T*.log | kube-apiserver:audit-????-??-??T*.log.gz) ;;
        kubelet:* | containerd:* | kube-apiserver:*) return 1 ;;
    esac
}

# The entries of the folder $2 that are neither the daemon $1's nor in the manifest.
strangers() {
    for entry in "$2"/* "$2"/.[!.]* "$2"/..?*; do
        ! present "$entry" || makes "$1" "${entry##*/}" || owns kept "$entry" || owns_file "$entry" ||
            [ "${entry##*/}" = lost+found ] || printf '%s\n' "!${entry%%"$NEWLINE"*}, which $1 did not make"
    done
}

# Prints the paths to delete. In a folder that was there before us, is a disk of its own, or holds something of the
# user's, those are the daemon's new entries.
doomed() {
    entries state | while read -r service folder; do
        { owns service "$service" && present "$folder"; } || continue
        if owns shared "$folder" || { [ "$service" = containerd ] && containerd_is_shared; }; then
            echo "!$folder, which holds data that is not ours"
        elif [ -L "$folder" ] || ! erasable "$folder"; then
            echo "!$folder, which is a link or a folder of the system"
        elif strangers "$service" "$folder" | grep . || owns kept "$folder" || is_mount_point "$(real_path "$folder")"; then
            for entry in "$folder"/* "$folder"/.[!.]* "$folder"/..?*; do
                case $entry in */lost+found | *"$NEWLINE"*) continue ;; esac
                makes "$service" "${entry##*/}" || continue
                ! present "$entry" || owns kept "$entry" || owns replaced "$entry" || real_path "$entry"
            done
        else
            real_path "$folder"
        fi
    done
    entries tree | while IFS= read -r folder; do
        ! present "$folder" || ! erasable "$folder" || real_path "$folder"
    done
    # What a restore moved aside, or was unpacking.
    entries state | sed -n 's#^etcd \(/.*\)/member$#\1#p' | while IFS= read -r folder; do
        for aside in "$folder"/before-restore-* "$folder"/restoring-*; do
            ! present "$aside" || ! erasable "$aside" || real_path "$aside"
        done
    done
    owns service kubelet || return 0
    for path in "$TASKS/k8s.io" /run/containerd/runc/k8s.io /var/lib/cni/results/cbr0-* /var/lib/cni/results/cni-loopback-*; do
        ! present "$path" || real_path "$path"
    done
}

is_mount_point() {
    mounts_matching "$(escaped "$1")/" | grep -qxF -- "$(escaped "$1")"
}

# Prints the largest parts of $1 that hold no mount, and the mounts between them.
unmounted_parts() {
    case $1 in *"$NEWLINE"*) return 0 ;; esac
    mounted=$(mounts_matching "$(escaped "$1")/") || exit 1
    if [ -z "$mounted" ]; then
        printf '%s\n' "$1"
    elif is_mount_point "$1"; then
        printf '%s\n' "!$1, which is mounted"
    else
        for child in "$1"/* "$1"/.[!.]* "$1"/..?*; do
            ! present "$child" || unmounted_parts "$child"
        done
    fi
}

paths=$(doomed)
printf '%s\n' "$paths" | while IFS= read -r path; do
    case $path in
    /*) if [ "$MODE" = list ]; then printf '%s\n' "$path"; else unmounted_parts "$path"; fi ;;
    *) printf '%s\n' "$path" ;;
    esac
done | while IFS= read -r path; do
    if listing; then
        printf '%s\n' "$path"
    else
        # --one-file-system alone would walk into a bind mount of the same file system.
        case $path in /?*) rm -rf --one-file-system -- "$path" ;; esac
    fi
done
