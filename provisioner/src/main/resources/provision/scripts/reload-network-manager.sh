#!/bin/sh
# Rereads the configuration only; connections stay up.
# $1, if given, is a script that changes it first. As one change, no interruption can fall between the two.
if [ -n "${1-}" ]; then
    (eval "$1")
    status=$?
    [ "$status" = 0 ] || exit "$status"
fi
if [ -d /run/systemd/system ]; then
    ! systemctl is-active --quiet NetworkManager || systemctl reload NetworkManager
elif pid=$(pidof -s NetworkManager); then
    # Before 1.0 it exits on SIGHUP, and watches its files by itself.
    case $(NetworkManager --version) in [1-9]*) kill -HUP "$pid" ;; esac
fi
