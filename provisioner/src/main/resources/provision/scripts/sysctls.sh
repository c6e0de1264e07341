#!/bin/sh
# The settings named that cannot be written, and the lines about forwarding that are applied at boot, in their order.
for name; do
    path=/proc/sys/$(echo "$name" | tr . /)
    [ ! -e "$path" ] || [ -w "$path" ] || echo "fixed $name $(cat "$path")"
done

lines() {
    grep -nE '^[^#;]*(forward|bridge-nf-call)' "$2" 2>/dev/null | while read -r line; do echo "$1 $2:$line"; done
}

# Files apply in the order of their names, and a name in an earlier folder hides the same name in later ones.
folders="/etc/sysctl.d /run/sysctl.d /usr/local/lib/sysctl.d /usr/lib/sysctl.d /lib/sysctl.d"
for folder in $folders; do
    for file in "$folder"/*.conf; do echo "${file##*/}"; done
done | sort -u | while read -r name; do
    for folder in $folders; do
        [ -e "$folder/$name" ] || continue
        lines "line $name/" "$(readlink -f "$folder/$name")"
        break
    done
done
# These two come after all of those.
lines last /etc/sysctl.conf
! grep -qsi '^ENABLED=yes' /etc/ufw/ufw.conf || lines last /etc/ufw/sysctl.conf
exit 0
