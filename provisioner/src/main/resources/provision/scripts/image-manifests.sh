#!/bin/sh
# For each of these images that containerd holds: its name, and the type, digest and size of its manifest.
for image; do
    "$BIN_DIR/ctr" --namespace k8s.io images list "name==$image" | sed 1d | while read -r name type digest _; do
        echo "$name $type $digest $("$BIN_DIR/ctr" --namespace k8s.io content get "$digest" | wc -c)"
    done
done
