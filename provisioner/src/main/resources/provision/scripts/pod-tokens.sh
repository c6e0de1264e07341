#!/bin/sh
# The header of each token that the kubelet with the root $1 has given a pod.
find "$1/pods" -maxdepth 3 -name 'kubernetes.io~projected' -exec \
    grep -rhoasE '^eyJ[A-Za-z0-9_-]+\.eyJ' {} + | sort -u
