#!/bin/sh
# Those of the Nodes named whose kubelet answers the apiserver. One that is dead stays Ready for most of a minute.
kube get --raw /version >/dev/null || exit
asked=0
for node; do
    { kube --request-timeout=5s get --raw "/api/v1/nodes/$node/proxy/healthz" >/dev/null 2>&1 && echo "$node"; } &
    [ $(((asked += 1) % 16)) != 0 ] || wait
done
wait
