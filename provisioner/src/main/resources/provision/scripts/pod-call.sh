#!/bin/sh
# Runs in a test pod. Usage: page ADDRESS:PORT | peer ADDRESS PORT | name NAME ADDRESS | nothing
page() {
    { timeout 3 wget -Y off -qO- "http://$1/hostname"; } >/dev/null 2>&1 || { echo "no answer from $1" >&2 && exit 1; }
}

# uses: routed-mtu

case $1 in
page) page "$2" ;;
peer)
    page "$2:$3"
    mtu=$(cat /sys/class/net/eth0/mtu)
    ping -c 1 -W 1 -s $((mtu - 28)) "$2" >/dev/null 2>&1 || routed_mtu_holds "$2:$3" ||
        { echo "$2 does not answer a ping of $mtu bytes" >&2 && exit 1; }
    ;;
name)
    # By the search list, as a user's pod would. Not every busybox's nslookup reads that itself.
    # shellcheck disable=SC2013 # one word each
    for domain in $(sed -n 's/^search//p' /etc/resolv.conf | cut -d ' ' -f 1-4); do
        ! { timeout 2 nslookup -type=a "$2.$domain" | grep -q "Address.* $3\$"; } 2>/dev/null || exit 0
    done
    echo "$2 does not resolve to $3 with: $(grep -E '^(search|nameserver)' /etc/resolv.conf | tr '\n' ' ')" >&2
    exit 1
    ;;
esac
