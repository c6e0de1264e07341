#!/bin/sh
# The rules of fapolicyd, in their order. Absent unless it runs or will after a boot, and refuses what they deny.
[ -e /etc/fapolicyd/fapolicyd.conf ] || exit 66
case $(service_standing fapolicyd) in enabled* | *running) ;; *) exit 66 ;; esac
! grep -Eq '^[[:space:]]*permissive[[:space:]]*=[[:space:]]*1' /etc/fapolicyd/fapolicyd.conf || exit 66
for file in /etc/fapolicyd/fapolicyd.rules /etc/fapolicyd/compiled.rules; do
    [ -e "$file" ] || continue
    echo "file $file"
    sed -n 's/^[[:space:]]*\(allow\|deny\)/rule &/p' "$file"
    exit
done
exit 66
