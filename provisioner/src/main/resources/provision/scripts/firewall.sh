#!/bin/sh
# The rules of firewalld and of ufw, as far as they are on, each line behind a word that says what it is.
set -e

# The ports of the firewalld service $2, under the name $1. Its file is read, as each firewall-cmd takes long to start.
service_ports() {
    for file in "/etc/firewalld/services/$2.xml" "/usr/lib/firewalld/services/$2.xml"; do
        [ -e "$file" ] || continue
        sed -n -e "s|.*<port .*protocol=\"\([a-z]*\)\".* port=\"\([0-9-]*\)\".*|service $1 \2/\1|p" \
            -e "s|.*<port .*port=\"\([0-9-]*\)\".* protocol=\"\([a-z]*\)\".*|service $1 \1/\2|p" "$file"
        sed -n 's/.*<include service="\([^"]*\)".*/\1/p' "$file" | while read -r part; do service_ports "$1" "$part"; done
        break
    done
}

if command -v firewall-cmd >/dev/null; then
    status=0
    default=$(firewall-cmd --get-default-zone 2>&1) || status=$?
    if [ $status = 0 ]; then
        now=$(firewall-cmd --list-all-zones)
        saved=$(firewall-cmd --permanent --list-all-zones)
        echo "firewalld $default"
        echo "$now" | sed 's/^/now |/'
        echo "$saved" | sed 's/^/saved |/'
        # Policies came with firewalld 0.9.
        if policies=$(firewall-cmd --list-all-policies 2>/dev/null); then echo "$policies" | sed 's/^/policy |/'; fi
        printf '%s\n' "$now" "$saved" | sed -n 's/^ *services://p; s/.* service name="\([^"]*\)".*/\1/p' |
            tr ' ' '\n' | sort -u | while read -r name; do service_ports "$name" "$name"; done
    elif [ $status != 252 ] && systemctl is-active --quiet firewalld 2>/dev/null; then
        echo "firewall-cmd: $default" >&2
        exit 1
    fi
fi

if command -v ufw >/dev/null && ! grep -qsi '^ENABLED=no' /etc/ufw/ufw.conf; then
    rules=$(ufw status verbose)
    case $rules in *"Status: active"*) echo "$rules" | sed 's/^/ufw /' ;; esac
    [ ! -f /etc/default/ufw ] ||
        sed -n 's/^DEFAULT_FORWARD_POLICY=[^A-Za-z]*\([A-Za-z]*\).*/ufw-forward \1/p' /etc/default/ufw | tail -n 1
fi
