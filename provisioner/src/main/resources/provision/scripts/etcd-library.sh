#!/bin/sh
# Precedes the scripts that work on this host's etcd member.
member() {
    pki=/etc/kubernetes/pki/etcd
    env -i "$BIN_DIR/etcdctl" --endpoints https://127.0.0.1:2379 --cacert $pki/ca.crt --cert $pki/client.crt \
        --key $pki/client.key --dial-timeout 5s "$@"
}

# The number that the member's status $1 gives for $2.
status_field() {
    echo "$1" | sed -n "s/.*\"$2\":\([0-9]*\).*/\1/p"
}

# The bytes that may still be written in the folder $1.
free_bytes() {
    blocks=$(stat -f -c '%a %S' -- "$1") && echo $((${blocks% *} * ${blocks#* }))
}

# The names of our role bindings below the prefix $1, as this member has them, with or without a quorum.
bindings() {
    for kind in clusterrolebindings rolebindings; do
        keys=$(member get --consistency=s --prefix --keys-only --command-timeout 30s "$1/$kind/") || return
        echo "$keys" | sed -n '/provision:/s,.*/,,p'
    done
}
