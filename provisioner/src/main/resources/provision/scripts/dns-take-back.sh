#!/bin/sh
# Patches CoreDNS's ConfigMap with $1, and returns its Deployment to the pods that were running.
set -e
changing
kube --namespace kube-system patch configmap coredns --field-manager=provision --type=merge --patch "$1"
kube --namespace kube-system rollout undo deployment coredns
