#!/bin/sh
# Asks containerd. Its client would wait for the socket to appear.
if [ ! -S /run/containerd/containerd.sock ]; then
    echo "/run/containerd/containerd.sock does not exist" >&2
    exit 1
fi
"$BIN_DIR/ctr" --connect-timeout 2s --namespace k8s.io "$@"
