#!/bin/sh
# Usage: list|set PROGRAM...
# Lists or mends the labels that keep containerd from confining pods. A policy knows its programs in /usr/bin, so each
# gets the type that it would have there.
set -e
mode=$1
shift
has_selinux || exit 0
[ "$mode" = list ] || changing

for program; do
    wanted=$(matchpathcon -n "/usr/bin/${program##*/}" | cut -d : -f 3)
    [ ! -e "$program" ] || [ "$(stat -L -c %C -- "$program" | cut -d : -f 3)" != "$wanted" ] || continue
    echo "$program"
    [ "$mode" = set ] || continue
    # A process takes its domain as it starts.
    rm -f "$RECORDS/stamps/containerd"
    sum=$(digest "$program")
    chcon -t "$wanted" -- "$program"
    [ ! -f "$RECORDS/sums$program" ] || echo "$sum $(file_stat "$program")" >"$RECORDS/sums$program"
done

for folder in /etc/containerd /etc/cni /etc/cni/net.d /opt/cni /opt/cni/bin /var/lib/cni /var/lib/containerd \
    /run/containerd /var/lib/kubelet /var/lib/kubelet/pods /var/log/pods /var/log/containers; do
    [ ! -d "$folder" ] || [ -n "$(restorecon -nv -- "$folder")" ] || continue
    echo "$folder"
    [ "$mode" = set ] || continue
    # Not make_directory: `prepare` has claimed them, or their parents.
    mkdir -p -- "$folder"
    case $folder in
    # Pods' volumes are mounted below these, and their labels are not ours to change.
    /run/* | /var/lib/kubelet*) restorecon -- "$folder" ;;
    *) restorecon -R -- "$folder" ;;
    esac
done
