#!/bin/sh
shift
figures=$(kube top nodes --no-headers) || exit
for node; do
    echo "$figures" | grep -q "^$node  *[0-9]" || { echo "\`kubectl top nodes\` has nothing for $node" >&2 && exit 1; }
done
