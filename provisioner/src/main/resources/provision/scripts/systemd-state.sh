#!/bin/sh
properties=$(systemctl show "$1.service" -p LoadState -p ActiveState -p SubState -p MainPID -p UnitFileState \
    -p NRestarts -p Result -p ExecMainCode -p ExecMainStatus) || exit
case $properties in *LoadState=not-found*) exit 66 ;; esac
echo "$properties"
pid=${properties#*MainPID=}
pid=${pid%%[!0-9]*}
[ "$pid" = 0 ] || echo "Command=$(base64 -w 0 "/proc/$pid/cmdline" 2>/dev/null)"
