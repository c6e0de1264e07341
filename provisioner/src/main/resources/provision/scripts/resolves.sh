#!/bin/sh
# Whether the host can resolve $1, which may be an address already.
case $1 in *[!0-9.]*) ;; *) exit 0 ;; esac
getent ahosts "$1"
status=$?
[ "$status" != 2 ] || exit 66
exit "$status"
