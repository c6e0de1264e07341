#!/bin/sh
# Usage: take|renew|release TOKEN SECONDS HOLDER [DEAD_TOKEN]
# Prints "result ours", "result other" or "result none", and the lines of any other run's lease that it found.
# After a take, each "busy" line is a change of an earlier run that is still going on.
set -e
umask 077
# Old hosts have no /run, until containerd makes one.
cd /var/run 2>/dev/null || cd /run
exec 9<.
flock 9

read -r now _ </proc/uptime
now=${now%.*}
read -r boot </proc/sys/kernel/random/boot_id || boot=
owner='' owner_boot='' expires=0
if [ -f provision.lease ]; then
    while read -r key value; do
        case $key:$value in
        token:*) owner=$value ;;
        boot:*) owner_boot=$value ;;
        expires: | expires:*[!0-9]*) ;;
        expires:*) expires=$value ;;
        esac
    done <provision.lease
    [ "$owner_boot" = "$boot" ] || expires=0
    if [ "$owner" != "$2" ]; then
        echo "left $((expires - now))"
        cat provision.lease
        echo
    fi
fi

write() {
    trap 'rm -f provision.lease.new' EXIT
    printf 'token %s\nformat 1\nboot %s\nexpires %s\n%s\n' "$1" "$boot" "$((now + $2))" "$3" >provision.lease.new
    mv -f provision.lease.new provision.lease
    trap - EXIT
}

# Whether process $1 lives, and began at tick $2.
lives() {
    { read -r process <"/proc/$1/stat"; } 2>/dev/null || return 1
    # shellcheck disable=SC2086 # the fields after the name
    set -- "$2" ${process##*) }
    [ "$2" != Z ] && [ "${21}" = "$1" ]
}

# A script whose controller was cut off would wait for the rest of its input for hours. This ends the input, as the
# close of the connection would have. ssh-run.sh feeds it with a cat or dd that shares the stdin of the session's leader, $1.
end_input() {
    for stat in /proc/[0-9]*/stat; do
        { read -r pid name _ _ _ session _ <"$stat"; } 2>/dev/null || continue
        case "$name $session" in "(cat) $1" | "(dd) $1")
            [ "$(readlink "/proc/$pid/fd/0")" != "$(readlink "/proc/$1/fd/0")" ] || kill "$pid" 2>/dev/null || true
            ;;
        esac
    done
}

# Call it after the token has changed: a change that is not listed by then finds that out, and does not begin.
list_changes() {
    for marker in provision.change.*; do
        if { read -r began description <"$marker"; } 2>/dev/null && lives "${marker##*.}" "$began"; then
            end_input "${marker##*.}"
            echo "busy $description (process ${marker##*.})"
        else
            rm -f -- "$marker"
        fi
    done
}

if [ "$1" = take ] && { [ "$owner" = "$2" ] || [ "$owner" = "${5-}" ] || [ "$expires" -le "$now" ]; }; then
    write "$2" "$3" "$4"
    list_changes
    echo "result ours"
elif [ ! -f provision.lease ]; then
    echo "result none"
elif [ "$owner" != "$2" ]; then
    echo "result other"
elif [ "$1" = renew ]; then
    write "$2" "$3" "$4"
    echo "result ours"
else
    rm -f provision.lease
    list_changes
    echo "result none"
fi
