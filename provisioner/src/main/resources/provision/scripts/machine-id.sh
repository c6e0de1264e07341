#!/bin/sh
[ -s /etc/machine-id ] || exit 66
read -r id </etc/machine-id
echo "$id"
