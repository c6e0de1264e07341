#!/bin/sh
# Imports the archive on stdin, labels its images ($2...) with its sha256 ($1), and pins them: no registry may be
# there to bring back one that the kubelet has collected.
set -e
trap 'cat >/dev/null' EXIT
changing
sum=$1
shift
for image; do own image "$image"; done
"$BIN_DIR/ctr" --namespace k8s.io images import - >/dev/null
for image; do
    "$BIN_DIR/ctr" --namespace k8s.io images label "$image" "provision.archive=$sum" io.cri-containerd.pinned=pinned
done
