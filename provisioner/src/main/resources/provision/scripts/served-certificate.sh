#!/bin/sh
# Whether $2:$3 serves exactly the certificate $4, asked with $1 (kubectl or etcdctl). A Go client that trusts one
# certificate which is no authority accepts that one alone, and only while it is valid.
listening "$2" "$3" || exit
trusted=$(mktemp /run/provision-trusted.XXXXXX) || exit 1
trap 'rm -f -- "$trusted"' EXIT
trap 'exit 1' HUP INT TERM
printf '%s\n' "$4" >"$trusted"
if [ "$1" = etcdctl ]; then
    pki=/etc/kubernetes/pki/etcd
    env -i "$BIN_DIR/etcdctl" --endpoints "https://$2:$3" --cacert "$trusted" --cert $pki/client.crt --key $pki/client.key \
        --dial-timeout 2s --command-timeout 2s endpoint status
else
    answer=$(kube --server "https://$2:$3" --certificate-authority "$trusted" --tls-server-name "$5" get --raw /healthz 2>&1) && exit 0
    # A refusal comes only after the handshake.
    case $answer in *"Error from server"* | *"You must be logged in"*) exit 0 ;; esac
    echo "$answer" >&2
    exit 1
fi
