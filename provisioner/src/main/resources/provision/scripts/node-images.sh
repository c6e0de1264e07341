#!/bin/sh
# The images of containerd: "ours" if we imported it, else "pulled"; and "used" if a container was made from it.
set -e
images=$("$BIN_DIR/ctr" --connect-timeout 2s --namespace k8s.io images list)
echo "$images" | awk 'NR > 1 && $1 !~ /^sha256:/ { print (/provision\.archive=/ ? "ours" : "pulled"), $1 }'
"$BIN_DIR/ctr" --connect-timeout 2s --namespace k8s.io containers list | awk 'NR > 1 { print "used", $2 }'
