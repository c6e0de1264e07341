#!/bin/sh
# Lists ("list") or mends ("make") how systemd's timer $2 differs from being $3: "active" or "inactive".
set -e
wanted="ActiveState=$3 NeedDaemonReload=no UnitFileState=enabled"
[ "$3" = active ] || wanted="${wanted%=*}=disabled"
if [ "$1" = list ]; then
    standing=$(systemctl show -p ActiveState -p NeedDaemonReload -p UnitFileState -- "$2" | sort | xargs)
    [ "$standing" = "$wanted" ] || echo "$standing"
    exit 0
fi
systemctl daemon-reload
if [ "$3" = active ]; then
    systemctl enable --quiet -- "$2"
    systemctl restart -- "$2"
else
    systemctl stop -- "$2"
    systemctl disable --quiet -- "$2"
fi
