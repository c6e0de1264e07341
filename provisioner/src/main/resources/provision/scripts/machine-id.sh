#!/bin/sh
[ -s /etc/machine-id ] || exit 66
cat /etc/machine-id
