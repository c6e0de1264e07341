#!/bin/sh
# Usage: list | label IMAGE LABEL... | remove IMAGE...
# Lists containerd's images, each with its digest and labels, and the images that containers were made from.
set -e
ctr() {
    "$BIN_DIR/ctr" --connect-timeout 2s --namespace k8s.io "$@"
}

case $1 in
list)
    [ -S /run/containerd/containerd.sock ] || exit 66
    images=$(ctr images list)
    containers=$(ctr containers list)
    echo "$images" | awk 'NR > 1 { print "image", $1, $3, $NF }'
    echo "$containers" | awk 'NR > 1 { print "used", $2 }'
    ;;
label)
    changing
    shift
    ctr images label "$@"
    ;;
remove)
    changing
    shift
    ctr images remove --sync "$@"
    ;;
esac
