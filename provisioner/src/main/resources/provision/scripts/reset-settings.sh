#!/bin/sh
# Kernel settings, SELinux's mode, firewall openings and users. Each leaves the manifest once it is undone.

for kind in sysctl selinux ufw firewalld firewalld-policy user group; do
    entries $kind | while IFS= read -r entry; do
        if [ $kind = sysctl ]; then
            { [ -r "${entry%% *}" ] && [ "$(cat "${entry%% *}")" != "${entry#* }" ]; } || continue
            # Docker finds forwarding on, and so does not turn it on itself.
            case $entry in */ip_forward\ * | */bridge-nf-call-*)
                if [ -e /sys/class/net/docker0 ] || [ -e /sys/class/net/podman0 ]; then
                    ! listing || echo "!${entry%% *}, which the host's other containers need"
                    continue
                fi
                ;;
            esac
        fi
        if listing; then
            printf '%s\n' "$kind $entry"
        else
            undo $kind "$entry" </dev/null >&2
            disown_entry $kind "$entry"
        fi
    done
done
