#!/bin/sh
# In a containerd whose data stays: Kubernetes' containers, and the images that we imported.
owns service containerd && containerd_is_shared && [ -x "$BIN_DIR/ctr" ] && present /run/containerd/containerd.sock || exit 0
ctr() {
    timeout 60 "$BIN_DIR/ctr" --connect-timeout 2s --namespace k8s.io "$@" </dev/null
}

if ! containers=$(ctr containers list --quiet 2>/dev/null); then
    ! listing || echo "!Kubernetes' containers and images in the shared containerd, which does not answer"
    exit 0
fi
owns service kubelet || containers=
for container in $containers; do
    if listing; then
        echo "container $container"
    else
        ctr tasks delete --force "$container" >/dev/null 2>&1 || true
        ctr containers delete "$container"
    fi
done
# The CRI plugin gives each image a second name, its id. That goes first, while the first still tells whose it is.
images=$(ctr images list | awk 'NR > 1 { print $1, $3 }')
echo "$images" | while read -r image digest; do
    owns image "$image" || continue
    if listing; then
        echo "image $image"
    else
        for name in $(echo "$images" | awk -v digest="$digest" '$1 ~ /^sha256:/ && $2 == digest { print $1 }') "$image"; do
            ctr images remove --sync "$name" >/dev/null
        done
    fi
done
