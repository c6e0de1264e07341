#!/bin/sh
# The provider and key name that each Secret below the prefix $1 is stored under, once each. No Secret leaves the host.
listening 127.0.0.1 2379 || exit
pki=/etc/kubernetes/pki/etcd
names=$({
    env -i "$BIN_DIR/etcdctl" --endpoints https://127.0.0.1:2379 --cacert $pki/ca.crt --cert $pki/client.crt \
        --key $pki/client.key --command-timeout 60s get --prefix --print-value-only "$1/secrets/" && printf '\nwhole\n'
} | tr '\0' '@' | grep -aoE '^(k8s:enc:[a-z]+:v[0-9]+:[^:]+|k8s@|whole$)' | sort -u)
echo "$names" | grep -qx whole || exit 1
echo "$names" | sed '/^whole$/d; s/^k8s@$/identity:/; s/^k8s:enc:\([a-z]*\):v[0-9]*/\1/'
