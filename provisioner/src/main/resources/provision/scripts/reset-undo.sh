#!/bin/sh
# Undoes the entry $2 of kind $1.
undo() {
    case $1 in
    # A setting may have gone with its module, or be read-only in a container.
    sysctl) { echo "${2#* }" >"${2%% *}"; } 2>/dev/null || true ;;
    selinux) [ ! -e /sys/fs/selinux/enforce ] || echo "$2" >/sys/fs/selinux/enforce ;;
    user) ! getent passwd "$2" >/dev/null || userdel -- "$2" ;;
    # userdel may have taken it along. One that has become another user's first group stays.
    group) ! getent group "$2" >/dev/null || groupdel -- "$2" || true ;;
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
