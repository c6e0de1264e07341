#!/bin/sh
# The settings named that cannot be written, and the lines about forwarding that are applied at boot, in their order.
for name; do
    path=/proc/sys/$name
    while [ "${path#*.}" != "$path" ]; do path=${path%%.*}/${path#*.}; done
    [ ! -e "$path" ] || [ -w "$path" ] || echo "fixed $name $(cat "$path")"
done

pattern='^[^#;]*(forward|bridge-nf-call)'
lines() {
    [ ! -e "$2" ] || grep -nE "$pattern" "$2" 2>/dev/null | while read -r line; do echo "$1 $2:$line"; done
}

# Files apply in the order of their names, and a name in an earlier folder hides the same name in later ones.
folders="/etc/sysctl.d /run/sysctl.d /usr/local/lib/sysctl.d /usr/lib/sysctl.d /lib/sysctl.d"
set --
for folder in $folders; do set -- "$@" "$folder"/*.conf; done
relevant=$(grep -slE "$pattern" "$@")
for folder in $folders; do
    for file in "$folder"/*.conf; do echo "${file##*/}"; done
done | sort -u | while read -r name; do
    for folder in $folders; do
        [ -e "$folder/$name" ] || continue
        case $relevant in *"$folder/$name"*) lines "line $name/" "$(readlink -f "$folder/$name")" ;; esac
        break
    done
done
# These two come after all of those.
lines last /etc/sysctl.conf
[ ! -e /etc/ufw/ufw.conf ] || ! grep -qsi '^ENABLED=yes' /etc/ufw/ufw.conf || lines last /etc/ufw/sysctl.conf
exit 0
