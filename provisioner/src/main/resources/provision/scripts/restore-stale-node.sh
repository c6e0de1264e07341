#!/bin/sh
# Deletes the pods labelled $2 on the dead Node $1, and clears its addresses, which its kubelet would report again. The
# annotation $3 keeps the way to it.
set -e
changing
kube delete pods --namespace=kube-system --selector="$2" --field-selector="spec.nodeName=$1" --force --wait=false
kube annotate node "$1" --overwrite "$3"
kube patch node "$1" --subresource=status --type=merge --patch='{"status":{"addresses":null}}'
