#!/bin/sh
# Asks the etcd member at address $1.
listening "$1" 2379 || exit
endpoint=https://$1:2379
shift
pki=/etc/kubernetes/pki/etcd
env -i "$BIN_DIR/etcdctl" --endpoints "$endpoint" --cacert $pki/ca.crt --cert $pki/client.crt --key $pki/client.key \
    --dial-timeout 2s --command-timeout 2s --write-out json "$@"
