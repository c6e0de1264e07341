#!/bin/sh
# Kernel settings, SELinux's mode and firewall openings. Each leaves the manifest once it is undone.

# Undoes the entry $2 of kind $1.
undo() {
    case $1 in
    # A setting may have gone with its module, or be read-only in a container.
    sysctl) { echo "${2#* }" >"${2%% *}"; } 2>/dev/null || true ;;
    selinux) [ ! -e /sys/fs/selinux/enforce ] || echo "$2" >/sys/fs/selinux/enforce ;;
    ufw)
        command -v ufw >/dev/null || return 0
        set -f
        # shellcheck disable=SC2086 # several words
        case $2 in route\ *) ufw route delete ${2#route } ;; *) ufw delete $2 ;; esac
        ;;
    firewalld)
        set -- "${2%% *}" "--remove-${2#* --add-}"
        if firewall-cmd --state >/dev/null 2>&1; then
            firewall-cmd --permanent "$@"
            firewall-cmd "$@"
        elif command -v firewall-offline-cmd >/dev/null; then
            firewall-offline-cmd "$@"
        fi
        ;;
    firewalld-policy)
        if firewall-cmd --state >/dev/null 2>&1; then
            ! firewall-cmd --permanent --info-policy="${2%% *}" >/dev/null 2>&1 || firewall-cmd --permanent --delete-policy="${2%% *}"
            firewall-cmd --reload
        fi
        rm -f -- "/etc/firewalld/policies/${2%% *}.xml" "/etc/firewalld/policies/${2%% *}.xml.old"
        ;;
    esac
}

for kind in sysctl selinux ufw firewalld firewalld-policy; do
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
