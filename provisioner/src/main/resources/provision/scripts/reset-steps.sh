#!/bin/sh
# The services that a playbook's steps defined, started or enabled.
stop_service() {
    if [ -d /run/systemd/system ]; then systemctl stop -- "$1"; else upstart_stop "$1"; fi
}

disable_service() {
    if [ -d /run/systemd/system ]; then
        systemctl disable --quiet -- "$1"
    elif ! owns file "/etc/init/$1.conf"; then
        printf 'manual\n' >>"/etc/init/$1.override"
        initctl reload-configuration
    fi
}

{
    entries stepped | while read -r name boot state; do
        owns file "/etc/init/$name.conf" || echo "$name $boot $state"
    done
    entries file | sed -nE 's#^/etc/systemd/system/([^/]*[^/@]\.(service|socket|timer|path))$#\1 disabled stopped#p
        s#^/etc/init/([^/]+)\.conf$#\1 enabled stopped#p'
} | while read -r name boot state; do
    if ! plain_name "$name" || owns service "${name%.service}"; then continue; fi
    standing=$(service_standing "$name")
    if [ "$state ${standing#* }" = "stopped running" ]; then
        if listing; then echo "stop $name"; else stop_service "$name" </dev/null; fi
    fi
    if [ "$boot ${standing% *}" = "disabled enabled" ]; then
        if listing; then echo "disable $name"; else disable_service "$name" </dev/null; fi
    fi
done
