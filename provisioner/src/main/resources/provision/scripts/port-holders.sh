#!/bin/sh
# Who, other than our services, listens on the ports given: "listener PROTOCOL ADDRESS:PORT PID UNIT PROGRAM".
wanted=":($(IFS='|' && echo "$*"))[[:space:]]"
sockets=$(ss -lntup) || exit
# ss lists the processes first, so a socket that has only just been opened shows without its owner.
sockets=$(echo "$sockets" | grep -E "$wanted")
if [ -n "$sockets" ] && echo "$sockets" | grep -qvE '^udp|users:'; then
    sockets=$(ss -lntup) || exit
    sockets=$(echo "$sockets" | grep -E "$wanted")
fi

ours=' '
[ -z "$sockets" ] || echo "$sockets" | while read -r protocol _ _ _ address _ users; do
    pid=${users#*\"*\",}
    pid=${pid#pid=}
    pid=${pid%%[!0-9]*}
    case $ours in *" ${pid:-none} "*) continue ;; esac
    if [ -z "$pid" ]; then
        echo "listener $protocol $address - - -"
        continue
    fi
    program=$(readlink "/proc/$pid/exe" || cat "/proc/$pid/comm") 2>/dev/null || continue
    program=${program% (deleted)}
    our_process "$pid" "$program" && ours="$ours$pid " && continue
    # Our static pods are known by the names of their files.
    grep -qsF -e /dev/shm/provision-haproxy.cfg -e /provision-own-images "/proc/$pid/cmdline" && continue
    # The listeners of our own path check, which an interrupted run leaves for a few seconds.
    case $(readlink "/proc/$pid/cwd") in /run/provision-listen.*) continue ;; esac
    unit=$(unit_of "$pid")
    # What was started from a login, or by cron, is no part of the service that it descends from.
    case $unit in '' | ssh.service | sshd.service | ssh*@* | user@* | cron*.service) unit=- ;; esac
    case $unit in ssh | sshd | cron | rc | tty* | console) unit=- ;; esac
    if [ "$pid" = 1 ] && [ -d /run/systemd/system ]; then
        unit=$(systemctl list-sockets --full | grep -F ":${address##*:} " | grep -o '[^ ]*\.socket' | head -n 1)
    fi
    ! grep -qs kubepods "/proc/$pid/cgroup" || unit=pod
    echo "listener $protocol $address $pid ${unit:--} $program"
done
ip -d -o link show type vxlan 2>/dev/null | sed -n 's/^[0-9]*: \([^:@]*\).* vxlan \(.*\)/vxlan \1 \2/p'
