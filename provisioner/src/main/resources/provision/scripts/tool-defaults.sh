#!/bin/sh
# Written by provision, which undoes edits. Runs $program with this host's credentials, unless it is given others.
# shellcheck disable=SC2154 # the line above sets it
given() {
    variable=ETCDCTL_$(echo "$1" | tr '[:lower:]' '[:upper:]')
    case " $arguments" in *" --$1 "* | *" --$1="*) return 0 ;; esac
    printenv "$variable" >/dev/null
}

arguments="$* "
pki=/etc/kubernetes/pki/etcd
case ${program##*/} in
kubectl)
    [ -n "$KUBECONFIG" ] || [ -e "$HOME/.kube/config" ] || [ ! -r /etc/kubernetes/admin.conf ] ||
        case " $arguments" in
        *" -s "* | *" --server"*) ;;
        *) export KUBECONFIG=/etc/kubernetes/admin.conf KUBECACHEDIR="${KUBECACHEDIR:-/var/lib/provision/kubectl-cache}" ;;
        esac
    ;;
etcdctl)
    # etcdctl refuses a flag whose variable is set too.
    if [ -r $pki/client.key ]; then
        given endpoints || export ETCDCTL_ENDPOINTS=https://127.0.0.1:2379
        given cacert || given cert || given key ||
            export ETCDCTL_CACERT=$pki/ca.crt ETCDCTL_CERT=$pki/client.crt ETCDCTL_KEY=$pki/client.key
    fi
    ;;
esac
exec "$program" "$@"
