#!/bin/sh
# Precedes each reset-*.sh. With "list" as $1 they print what is to go, one thing a line; with "remove" they remove it;
# with "check" they print what should have gone. A line that begins with "!" tells of something that is left alone.
set -e
export LC_ALL=C
MODE=$1
MANIFEST=$RECORDS/manifest
NEWLINE='
'

listing() {
    [ "$MODE" != remove ]
}

# The manifest's entries of one kind, without the kind. A last line that a crash cut short does not count.
entries() {
    [ ! -f "$MANIFEST" ] || while IFS= read -r manifest_line; do
        case $manifest_line in "$1 "*) printf '%s\n' "${manifest_line#* }" ;; esac
    done <"$MANIFEST"
}

# Replaces the manifest by stdin, at one stroke.
rewrite_manifest() {
    cat >"$MANIFEST.new"
    sync -- "$MANIFEST.new"
    mv -f -- "$MANIFEST.new" "$MANIFEST"
}

disown_entry() {
    kept_lines=$(grep -vxF -- "$1 $2" "$MANIFEST") || [ $? = 1 ]
    printf '%s\n' "$kept_lines" | rewrite_manifest
}

present() {
    [ -e "$1" ] || [ -L "$1" ]
}

plain_name() {
    case $1 in '' | [.-]* | *[!A-Za-z0-9@_.:+\\-]*) return 1 ;; esac
}

# Absolute, and with no step that leads elsewhere. The inventory may have given a doubled slash.
plain_path() {
    case $1 in /*[!/]*) ;; *) return 1 ;; esac
    case $1/ in */../* | *"$NEWLINE"*) return 1 ;; esac
}

# Whether a folder may be deleted with all that it holds: never one that the system or its users live in.
erasable() {
    plain_path "$1" || return 1
    case $1 in */ | */.) return 1 ;; esac
    for form in "$1" "$(readlink -m -- "$1")"; do
        case $form in
        / | /etc | /home | /media | /mnt | /opt | /root | /run | /srv | /tmp | /usr | /var | "$RECORDS") return 1 ;;
        /usr/local | /usr/libexec | /usr/share | /usr/src | /usr/include) return 1 ;;
        /var/cache | /var/lib | /var/local | /var/log | /var/opt | /var/run | /var/spool | /var/tmp) return 1 ;;
        esac
        case $form/ in
        /bin/* | /boot/* | /dev/* | /lib/* | /lib64/* | /proc/* | /sbin/* | /sys/* | /etc/ssh/* | /etc/systemd/*) return 1 ;;
        /usr/bin/* | /usr/lib/* | /usr/lib64/* | /usr/sbin/* | /usr/local/bin/* | /usr/local/sbin/*) return 1 ;;
        /home/*/*/*) ;;
        /home/*) return 1 ;;
        esac
    done
}

# A path as /proc/self/mountinfo spells it.
escaped() {
    printf '%s\n' "$1" | sed 's/\\/\\134/g; s/ /\\040/g; s/\t/\\011/g'
}

# The mount points whose escaped path, followed by a slash, begins with $1. The latest comes first.
mounts_matching() {
    mount_table=$(cut -d ' ' -f 5 /proc/self/mountinfo) && [ -n "$mount_table" ] || exit 1
    printf '%s\n' "$mount_table" | PREFIX=$1 awk 'index($0 "/", ENVIRON["PREFIX"]) == 1' | tac
}

# $1 with the links among its parents resolved.
real_path() {
    real_parent=$(readlink -m -- "$(dirname -- "$1")") && printf '%s\n' "${real_parent%/}/${1##*/}"
}

# The folders that were claimed for service $1, if we ever started it.
state_folders() {
    ! owns service "$1" || entries state | sed -n "s/^$1 //p"
}

TASKS=/run/containerd/io.containerd.runtime.v2.task

# Whether someone else keeps containers in the containerd that we run: it was there before us, or Docker came after.
containerd_is_shared() {
    ! owns shared "$(readlink -m /var/lib/containerd)" || return 0
    for space in "$TASKS"/* /var/lib/containerd/"${TASKS##*/}"/*; do
        case ${space##*/} in
        k8s.io | '*') ;;
        moby) return 0 ;;
        *) [ -z "$(ls -A -- "$space")" ] || return 0 ;;
        esac
    done
    return 1
}

# The shims of Kubernetes' containers, each as its pid and its sandbox's id. Not those of a host inside a container.
shims() {
    grep -sl '^containerd-shim' /proc/[0-9]*/comm | while IFS=/ read -r _ _ pid _; do
        [ "$(readlink "/proc/$pid/ns/pid")" = "$(readlink /proc/self/ns/pid)" ] || continue
        tr '\0' ' ' 2>/dev/null <"/proc/$pid/cmdline" |
            sed -n "s|.* -namespace k8s\.io .*-id \([^ ]*\) .*-address /run/containerd/containerd\.sock .*|$pid \1\n|p" |
            grep . || true
    done
}

container_ids() {
    { ls "$TASKS/k8s.io" /run/containerd/runc/k8s.io 2>/dev/null || true; shims | cut -d ' ' -f 2; } |
        grep -xE '[0-9a-f]{64}' | sort -u
}

# A container's processes are those in the cgroup that bears its id.
pod_processes() {
    ids=$(container_ids)
    [ -z "$ids" ] || grep -slF -e "$ids" /proc/[0-9]*/cgroup | while IFS=/ read -r _ _ pid _; do
        [ "$pid" = 1 ] || [ "$pid" = $$ ] || grep -qs '^State:.Z' "/proc/$pid/status" || echo "$pid"
    done
}

# The entries that no run of ours can have written.
damaged_entries() {
    [ -f "$MANIFEST" ] || return 0
    [ ! -L "$MANIFEST" ] && [ "$(stat -c %u -- "$MANIFEST")" = 0 ] || echo "it is a link, or is not root's"
    while IFS= read -r line; do
        rest=${line#* }
        case $line in
        file\ * | replaced\ * | directory\ *) plain_path "$rest" ;;
        access\ *) plain_path "${rest#* * }" ;;
        tree\ *) erasable "$rest" ;;
        state\ *) plain_name "${rest%% *}" && plain_path "${rest#* }" ;;
        service\ * | package\ *) plain_name "$rest" ;;
        user\ * | group\ *) [ "$rest" = etcd ] ;;
        stepped\ * | displaced\ * | firewalld-policy\ *) plain_name "${rest%% *}" ;;
        sysctl\ /proc/sys/*) plain_path "${rest%% *}" ;;
        sysctl\ *) false ;;
        esac || printf '%s\n' "$line"
    done <"$MANIFEST"
}

if ! listing && [ -n "$(damaged_entries)" ]; then
    echo "$MANIFEST is damaged: $(damaged_entries)" >&2
    exit 1
fi
