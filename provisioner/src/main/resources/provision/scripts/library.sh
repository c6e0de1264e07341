#!/bin/sh
# Functions that every probe and change may call. BIN_DIR is set by the controller.
# A probe exits 0 with what it saw, 66 if the thing is certainly absent, and anything else if it cannot tell.

RECORDS=/var/lib/provision

# The sha256 of a file. Binaries have theirs remembered, for as long as size, inode and both times hold still.
digest() {
    if [ -f "$RECORDS/sums$1" ] && read -r known_sum known_stat <"$RECORDS/sums$1" &&
        [ "$known_stat" = "$(file_stat "$1")" ]; then
        echo "$known_sum"
    else
        fresh_sum=$(sha256sum <"$1") && echo "${fresh_sum%% *}"
    fi
}

file_stat() {
    stat -L -c '%s %i %y %z' -- "$1"
}

# What a service's stamp holds: one line for each of its inputs.
input_digests() {
    for input; do
        shift
        if [ ! -e "$input" ]; then
            echo "absent $input"
        # The rest go to one sha256sum, which would escape a backslash.
        elif [ -f "$RECORDS/sums$input" ] || [ ! -f "$input" ] || [ -z "${input##*\\*}" ]; then
            echo "$(digest "$input") $input"
        else
            set -- "$@" "$input"
        fi
    done
    [ $# -gt 0 ] || return 0
    if input_sums=$(sha256sum -- "$@"); then
        echo "$input_sums" | while IFS= read -r input; do printf '%s %s\n' "${input%% *}" "${input#*  }"; done
    else
        for input; do echo "$(digest "$input") $input"; done
    fi
}

# Every change starts here, so that `verify` knows that it has something to prove.
changing() {
    [ -d "$RECORDS" ] || (umask 077 && mkdir -p "$RECORDS")
    [ ! -e "$RECORDS/verified" ] || rm -f "$RECORDS/verified"
}

owns() {
    grep -qxF -- "$1 $2" "$RECORDS/manifest" 2>/dev/null
}

# Lists a thing in the manifest. Call it before making the thing.
own() {
    owns "$1" "$2" || printf '%s %s\n' "$1" "$2" >>"$RECORDS/manifest"
}

make_directory() {
    [ ! -d "$1" ] || return 0
    make_directory "$(dirname -- "$1")"
    own directory "$1"
    mkdir -p -- "$1"
    relabel "$1"
}

has_selinux() {
    [ -e /sys/fs/selinux/enforce ] && [ -e /etc/selinux/config ]
}

# Gives a new file the label that the policy has for its path. It would otherwise keep its folder's.
relabel() {
    ! has_selinux || restorecon -- "$1" >/dev/null 2>&1 || true
}

# Whether the host is without a program, or without "container-policy": SELinux's rules for containerd and its pods.
lacks() {
    if [ "$1" = container-policy ]; then
        has_selinux || return 1
        ! command -v restorecon >/dev/null || ! matchpathcon -n /usr/bin/containerd 2>/dev/null | grep -q _exec_t
    else
        ! command -v "$1" >/dev/null
    fi
}

# Collecting garbage is a quarter of what a short kubectl costs.
kube() {
    GOGC=800 "$BIN_DIR/kubectl" --kubeconfig=/etc/kubernetes/admin.conf --cache-dir=/dev/null --request-timeout=10s "$@"
}

# Fails at once when nothing listens, where a client would retry or take long to start.
listening() {
    # shellcheck disable=SC2016 # the inner shell expands them
    timeout 3 bash -c 'exec 3<>"/dev/tcp/$1/$2"' - "$1" "$2" 2>/dev/null && return 0
    echo "nothing accepts connections on $1:$2" >&2
    return 1
}

# The inode of the socket that receives for a protocol, an address and a port; nothing if there is none.
socket_inode() {
    socket_line=$(ss -lne "--$1" "sport = :$3")
    case $socket_line in *":$3 "*) ;; *) return 0 ;; esac
    socket_line=$(echo "$socket_line" |
        grep -m 1 -E "[[:space:]](\*|0\.0\.0\.0|\[?::\]?|(\[?::ffff:)?$2\]?)(%[^ ]*)?:$3 ") || return 0
    case $socket_line in *' ino:'*) socket_line=${socket_line##* ino:} ;; *) socket_line=0 ;; esac
    echo "${socket_line%%[!0-9]*}"
}

owns_file() {
    grep -qxF -e "file $1" -e "replaced $1" "$RECORDS/manifest" 2>/dev/null
}

# Stops an upstart job, and waits for that. One that is stopped or unknown is no error.
upstart_stop() {
    LC_ALL=C initctl stop "$1" >/dev/null 2>&1 || ! LC_ALL=C initctl status "$1" 2>/dev/null | grep ' start/' >&2
}

# The upstart job whose process is $1, or the nearest of its ancestors.
job_of() {
    job_list=$(LC_ALL=C initctl list 2>/dev/null)
    ancestor=$1
    while [ "${ancestor:-0}" -gt 1 ]; do
        echo "$job_list" | sed -n "s/^\([^[:space:]]\{1,\}\) .*, process $ancestor\$/\1/p" | grep . && return
        ancestor=$(sed -n 's/^PPid:[[:space:]]*//p' "/proc/$ancestor/status" 2>/dev/null)
    done
}

# The systemd service or upstart job that a process belongs to, if any.
unit_of() {
    [ -d /run/systemd/system ] || { job_of "$1"; return; }
    sed -n 's#^[0-9]*:\(name=systemd\)\{0,1\}:.*/\([^/]*\.service\)$#\2#p;T;q' "/proc/$1/cgroup" 2>/dev/null
}

# Whether process $1, which runs the program $2, is one of our services.
our_process() {
    [ -d /run/systemd/system ] || { owns service "$(job_of "$1")"; return; }
    process_unit=$(unit_of "$1")
    owns service "${process_unit%.service}" && return
    # A kubelet can be told to move itself to another cgroup.
    owns service "${2##*/}" && [ "$(systemctl show -p MainPID "${2##*/}.service")" = "MainPID=$1" ]
}

# Lists the mode and owner of someone else's file, before they are changed.
remember_access() {
    owns_file "$1" || owns directory "$1" || [ ! -e "$1" ] ||
        sed -n 's/^access [^ ]* [^ ]* //p' "$RECORDS/manifest" 2>/dev/null | grep -qxF -- "$1" ||
        own access "$(stat -L -c '%a %u:%g' -- "$1") $1"
}

# Whether a service starts at boot and whether it runs, as two words. Nothing if init does not know it.
service_standing() {
    if [ -d /run/systemd/system ]; then
        [ "$(systemctl show -p LoadState -- "$1")" = LoadState=loaded ] || return 0
        printf '%s ' "$(systemctl is-enabled -- "$1" 2>/dev/null | grep . || echo static)"
        if systemctl is-active --quiet -- "$1"; then echo running; else echo stopped; fi
    elif job_status=$(LC_ALL=C initctl status "$1" 2>/dev/null); then
        if grep -qs '^[[:space:]]*manual' "/etc/init/$1.override"; then printf 'disabled '; else printf 'enabled '; fi
        case $job_status in *" start/"*) echo running ;; *) echo stopped ;; esac
    fi
}

# Lists how someone else's service $2 stands, as kind $1, before that is changed.
remember_service() {
    ! cut -d ' ' -f 1,2 "$RECORDS/manifest" 2>/dev/null | grep -qxF -- "$1 $2" || return 0
    standing=$(service_standing "$2")
    [ -z "$standing" ] || own "$1" "$2 $standing"
}

# The process of the service $1; 0 if it is down.
service_pid() {
    if [ -d /run/systemd/system ]; then
        systemctl show -p MainPID "$1.service" | cut -d = -f 2
    else
        LC_ALL=C initctl status "$1" 2>/dev/null | sed -n 's|.* start/running, process \([0-9]*\).*|\1|p' | grep . || echo 0
    fi
}

# When the process $1 began, in ticks since boot.
start_of() {
    sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | cut -d ' ' -f 20
}

# Whether the stamp $1 has the input $2.
lists() {
    [ -f "$1" ] || return 1
    while IFS= read -r stamp_line; do
        [ "${stamp_line#* }" != "$2" ] || return 0
    done <"$1"
    return 1
}

# Whether this run has the node's turn in a rollout. The record of a run that was killed takes in nothing more.
in_rollout() {
    [ -f "$RECORDS/rollout/run" ] && grep -qsxFf "$RECORDS/rollout/run" /var/run/provision.lease /run/provision.lease
}

# To be called before a service of ours is stopped for a change.
restarting() {
    rm -f "$RECORDS/stamps/$1"
    ! in_rollout || echo "$1" >>"$RECORDS/rollout/restarted"
}
