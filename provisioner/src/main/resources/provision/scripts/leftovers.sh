#!/bin/sh
# Usage: PROGRAM... -- WANTED...
# The files that we made for settings which have changed since: those that flags named, our own stand-ins for the
# user's, and the programs in a folder that was bin_dir.
programs=' '
while [ "$1" != -- ]; do programs="$programs$1 " && shift; done
[ -f "$RECORDS/manifest" ] || exit 0

# A playbook may install a kubectl of its own, but no pair of these.
was_bin_dir() {
    [ "$(readlink -f -- "$1")" != "$(readlink -f -- "$BIN_DIR")" ] || return 1
    case $1 in */.provision-next) return 1 ;; esac
    for pair in runc:containerd-shim-runc-v2 etcd:etcdctl kube-apiserver:kube-scheduler; do
        ! owns_file "$1/${pair%:*}" || ! owns_file "$1/${pair#*:}" || return 0
    done
    return 1
}

# A pod is stopped and restarted by the runc and the shim that started it.
has_pods() {
    grep -qsF -- "$1/" /run/containerd/io.containerd.runtime.v2.task/k8s.io/*/options.json \
        /run/containerd/io.containerd.runtime.v2.task/k8s.io/*/shim-binary-path
}

grep -E '^(file|replaced) ' "$RECORDS/manifest" | while read -r _ file; do
    case $file in
    "$BIN_DIR/${file##*/}") continue ;;
    # No flag has a dot in its name, so this is a playbook's.
    /etc/kubernetes/files/*.*) continue ;;
    /etc/kubernetes/files/kube*/* | /etc/kubernetes/files/etcd/* | /etc/kubernetes/files/flanneld/* | \
        /etc/kubernetes/resolv.conf | /etc/kubernetes/provision-audit-policy.yaml | */provision-haproxy.yaml | \
        */provision-own-images.yaml)
        for wanted; do [ "$file" != "$wanted" ] || continue 2; done
        for wanted; do [ "$(readlink -m -- "$file")" != "$(readlink -m -- "$wanted")" ] || continue 2; done
        ;;
    *)
        case $programs in *" ${file##*/} "*) was_bin_dir "${file%/*}" || continue ;; *) continue ;; esac
        case ${file##*/} in runc | containerd-shim-runc-v2) ! has_pods "${file%/*}" || continue ;; esac
        ;;
    esac
    [ ! -e "$file" ] || printf '%s\n' "$file"
done
