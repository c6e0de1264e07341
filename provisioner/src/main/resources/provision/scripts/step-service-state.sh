#!/bin/sh
# Whether a playbook's service $1 runs, and starts at boot. It may be a timer or a one-shot, which have no process.
if [ -d /run/systemd/system ]; then
    unit=$(systemctl show -p LoadState -p ActiveState -p UnitFileState -- "$1") || exit 1
    case $unit in *LoadState=not-found*) exit 66 ;; esac
    case $unit in *ActiveState=active* | *ActiveState=reloading*) echo running=yes ;; *) echo running=no ;; esac
    # A static or generated unit is neither.
    case $(systemctl is-enabled -- "$1" 2>/dev/null) in
    enabled) echo enabled=yes ;;
    disabled | enabled-runtime | linked*) echo enabled=no ;;
    esac
    exit 0
fi
if ! status=$(LC_ALL=C initctl status "$1" 2>&1); then
    case $status in *"Unknown job"*) exit 66 ;; esac
    echo "$status" >&2
    exit 1
fi
case $status in *" start/running"*) echo running=yes ;; *) echo running=no ;; esac
if grep -qs '^[[:space:]]*manual' "/etc/init/$1.conf" "/etc/init/$1.override"; then echo enabled=no; else echo enabled=yes; fi
