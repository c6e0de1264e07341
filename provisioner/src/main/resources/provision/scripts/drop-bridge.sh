#!/bin/sh
# Removes our CNI file $1, so that no pod starts until the network stage has written it anew, and the pods' bridge.
set -e
changing
! owns_file "$1" || rm -f -- "$1"
! ip link show cni0 >/dev/null 2>&1 || ip link delete cni0
