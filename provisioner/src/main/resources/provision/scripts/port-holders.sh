#!/bin/sh
# Who, other than our services, listens on the ports given: "listener PROTOCOL ADDRESS:PORT PID UNIT PROGRAM".
wanted=":($(echo "$*" | tr ' ' '|'))[[:space:]]"
sockets=$(ss -lntup) || exit
# ss lists the processes first, so a socket that has only just been opened shows without its owner.
if echo "$sockets" | grep -E "^tcp.*$wanted" | grep -qv 'users:'; then
    sockets=$(ss -lntup) || exit
fi

echo "$sockets" | grep -E "$wanted" | while read -r protocol _ _ _ address _ users; do
    pid=$(echo "$users" | sed -n 's/^[^"]*"[^"]*",\(pid=\)\{0,1\}\([0-9]*\),.*/\2/p')
    if [ -z "$pid" ]; then
        echo "listener $protocol $address - - -"
        continue
    fi
    program=$(readlink "/proc/$pid/exe" || cat "/proc/$pid/comm") 2>/dev/null || continue
    program=${program% (deleted)}
    our_process "$pid" "$program" && continue
    # Our HAProxy belongs to a pod, and is known by the name of its configuration.
    grep -qsF /dev/shm/provision-haproxy.cfg "/proc/$pid/cmdline" && continue
    # The listeners of our own path check, which an interrupted run leaves for a few seconds.
    case $(readlink "/proc/$pid/cwd") in /run/provision-listen.*) continue ;; esac
    unit=$(unit_of "$pid")
    # What was started from a login, or by cron, is no part of the service that it descends from.
    case $unit in '' | ssh.service | sshd.service | ssh*@* | user@* | cron*.service) unit=- ;; esac
    case $unit in ssh | sshd | cron | rc | tty* | console) unit=- ;; esac
    if [ "$pid" = 1 ] && [ -d /run/systemd/system ]; then
        unit=$(systemctl list-sockets --full | grep -F ":${address##*:} " | grep -o '[^ ]*\.socket' | head -n 1)
    fi
    echo "listener $protocol $address $pid ${unit:--} $program"
done
ip -d -o link show type vxlan 2>/dev/null | sed -n 's/^[0-9]*: \([^:@]*\).* vxlan \(.*\)/vxlan \1 \2/p'
