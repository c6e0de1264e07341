#!/bin/sh
# Succeeds once the daemon $2 at $3:$4 does $1 ("accept" or "refuse") the token, or the certificate and key, on stdin.
set -e
umask 077
scratch=$(mktemp -d /run/provision-knock.XXXXXX)
trap 'rm -rf -- "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
cat >"$scratch/credential"
user='tokenFile: credential'
! grep -q CERTIFICATE "$scratch/credential" || user='client-certificate: credential, client-key: credential'
# Who the server is does not matter here, and its certificate may be the user's own.
echo "{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: 'https://$3:$4', insecure-skip-tls-verify: true}}],
  users: [{name: u, user: {$user}}]}" >"$scratch/config"

page=/api
[ "$2" != kubelet ] || page=/healthz
for _ in 1 2 3 4 5 6; do
    listening "$3" "$4"
    if [ "$2" = etcd ]; then
        # It refuses in the handshake, which its client reports in several ways.
        verdict=accept
        answer=$(env -i "$BIN_DIR/etcdctl" --endpoints "https://$3:$4" --cacert /etc/kubernetes/pki/etcd/ca.crt \
            --cert "$scratch/credential" --key "$scratch/credential" --command-timeout 2s endpoint status 2>&1) || verdict=refuse
    elif answer=$("$BIN_DIR/kubectl" --kubeconfig="$scratch/config" --request-timeout=10s get --raw $page 2>&1); then
        verdict=accept
    else
        case $answer in
        *'must be logged in'* | *system:anonymous*) verdict=refuse ;;
        *Forbidden*) verdict=accept ;;
        *) verdict='say neither yes nor no to' ;;
        esac
    fi
    [ "$verdict" != "$1" ] || exit 0
    # The apiserver remembers a token for ten seconds.
    sleep 2
done
printf 'it was seen to %s it: %s\n' "$verdict" "$answer" >&2
exit 1
