#!/bin/sh
# Runs in a test pod. $1: another pod's address, $2: a Service's address, $3: its name. Prints what fails.
mtu=$(cat /sys/class/net/eth0/mtu)
if ! ping -c 1 -W 1 "$1" >/dev/null 2>&1; then
    echo "pod no answer to a ping of $1"
elif ! ping -c 1 -W 1 -s $((mtu - 28)) "$1" >/dev/null 2>&1; then
    echo "mtu $1 answers small packets, but not those of $mtu bytes"
elif ! printf 'GET /hostname HTTP/1.0\r\n\r\n' | nc -w 1 "$2" 80 2>&1 | grep -q ' 200 '; then
    echo "service no answer from $2:80"
else
    answer=$(timeout 2 nslookup -type=a "$3" 2>&1)
    echo "$answer" | grep -q "Address.* $2\$" || echo "dns $3 did not resolve to $2: $(echo "$answer" | tr -s '\n\t' '  ')"
fi
