#!/bin/sh
volume=$(kube get pvc "$1" --namespace=kube-system --output='jsonpath={.spec.volumeName}') || exit
# Whatever the class says, this volume goes with its claim.
[ -z "$volume" ] || kube patch pv "$volume" --patch='{"spec":{"persistentVolumeReclaimPolicy":"Delete"}}' >/dev/null || exit
state=$(kube get pod "$1-writer" --namespace=kube-system --output='jsonpath={.status.phase} {..terminated.message}') || exit
case $state in Succeeded*) exit 0 ;; esac
echo "the pod is $state" >&2
kube get events --namespace=kube-system --field-selector="involvedObject.name=$1" \
    --output='jsonpath={range .items[*]}{.message}{"\n"}{end}' | tail -n 2 >&2
exit 1
