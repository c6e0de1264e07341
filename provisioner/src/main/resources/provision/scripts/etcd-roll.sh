#!/bin/sh
# etcd's members, from the first of the addresses given that has a quorum behind it, and then each member's own status.
pki=/etc/kubernetes/pki/etcd
ask() {
    listening "$1" 2379 || return
    env -i "$BIN_DIR/etcdctl" --endpoints "https://$1:2379" --cacert $pki/ca.crt --cert $pki/client.crt \
        --key $pki/client.key --dial-timeout 2s --command-timeout 3s --write-out json "$2" "$3"
}

# The answer on one line, or the last line of the complaint.
answer() {
    ask "$@" 2>&1 | tail -n 1
}

complaints=
for address; do
    list=$(answer "$address" member list)
    case $list in '{"header"'*)
        echo "members $list"
        for peer in $(echo "$list" | grep -o '"peerURLs":\["[^"]*' | sed 's#.*//##; s#:[0-9]*$##'); do
            echo "status $peer $(answer "$peer" endpoint status)" &
        done
        wait
        exit 0
        ;;
    esac
    complaints="$complaints$address: $list
"
done
printf '%s' "$complaints" >&2
exit 1
