#!/bin/sh
# Sends real packets to peers, many at a time. $1: this host's name. Then for each path: protocol, address, port.
# Prints "ADDRESS:PORT STATUS COMPLAINT", where 124 means that no answer came. Only the receiver knows whether a
# datagram arrived; the later ones are sent to survive a loss, and to pick up an ICMP error for the earlier ones.
name=$1
shift
export LC_ALL=C

# shellcheck disable=SC2016 # the inner shell expands them
knock() {
    complaint=$(timeout 4 bash -c 'exec 3<>"/dev/$1/$2/$3" || exit
        [ "$1" = tcp ] || for pause in 0.05 0.1 0.2 0; do echo "<$4>" >&3 || exit; sleep $pause; done' \
        - "$1" "$2" "$3" "$name" 2>&1)
    echo "$2:$3 $? ${complaint##*: }"
}

count=0
while [ $# -gt 0 ]; do
    knock "$1" "$2" "$3" &
    shift 3
    [ $(((count += 1) % 64)) -ne 0 ] || wait
done
wait
