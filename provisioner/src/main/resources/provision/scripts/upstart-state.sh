#!/bin/sh
if ! status=$(LC_ALL=C initctl status "$1" 2>&1); then
    case $status in *"Unknown job"*) exit 66 ;; esac
    echo "$status" >&2
    exit 1
fi
echo "$status" | sed -n '1s/^/Status=/p'
! grep -qs '^[[:space:]]*manual' "/etc/init/$1.conf" "/etc/init/$1.override" || echo "Manual=yes"
pid=$(echo "$status" | sed -n '1s/.*, process \([0-9]*\)$/\1/p')
[ -z "$pid" ] || echo "Command=$(base64 -w 0 "/proc/$pid/cmdline" 2>/dev/null)"

ends=/var/run/provision/$1.ends
if last=$(tail -n 1 "$ends" 2>/dev/null) && [ -n "$last" ]; then
    echo "Ends=$(wc -l <"$ends")"
    # Only init's own log tells how a process ended: the kernel's buffer, or syslog under upstart 0.6.
    { dmesg; tail -q -n 2000 /var/log/messages /var/log/syslog; } 2>/dev/null |
        sed -n "s/.*init: $1 main process ($last) /Ending=/p; s/.*Killed process $last .*/OutOfMemory=yes/p"
fi
exit 0
