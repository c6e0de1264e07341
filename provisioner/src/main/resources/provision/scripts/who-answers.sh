#!/bin/sh
# Usage: APISERVER_PORT QUESTION...
# Which daemons of this host's cluster answer, of "etcd ADDRESS" and "kube-apiserver ADDRESS". The handshake proves whose
# they are. A host without the client or its keys can only say that the port is open.
port=$1
shift
pki=/etc/kubernetes/pki/etcd
ask() {
    case $1 in
    etcd)
        listening "$2" 2379 || return
        { [ -x "$BIN_DIR/etcdctl" ] && [ -s $pki/client.key ]; } || return 66
        env -i "$BIN_DIR/etcdctl" --endpoints "https://$2:2379" --cacert $pki/ca.crt --cert $pki/client.crt \
            --key $pki/client.key --dial-timeout 5s --command-timeout 5s endpoint status
        ;;
    *)
        listening "$2" "$port" || return
        { [ -x "$BIN_DIR/kubectl" ] && [ -s /etc/kubernetes/pki/admin.key ]; } || return 66
        kube --server "https://$2:$port" --request-timeout=5s get --raw /version
        ;;
    esac
}
for daemon; do
    (
        ask "${daemon% *}" "${daemon#* }" >/dev/null 2>&1
        case $? in 0) echo "answers $daemon" ;; 66) echo "open $daemon" ;; *) echo "silent $daemon" ;; esac
    ) &
done
wait
