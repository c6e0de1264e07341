#!/bin/sh
# Listens on the ports that are free, so that peers have something to reach. The listeners and their folder go away by
# themselves. $1: their life in seconds, 0 to start none. Then for each port: protocol, address, port, our service.
# Prints "PORT held|listening INODE [TOOL]", or "PORT idle|failed [REASON]".
life=$1
shift
command -v ss >/dev/null || { echo "ss (iproute2) is not installed" >&2; exit 1; }
folder=

# Each listener sets SO_REUSEADDR, without which a closed connection would keep the real service off the port.
# Those for UDP append what they receive to a file.
# shellcheck disable=SC2016 # the programs expand their own variables
become() {
    heard=$folder/heard
    case $1-$protocol in
    systemd-socket-activate-tcp) set -- "$1" --accept -l "$address:$port" /bin/true ;;
    systemd-socket-activate-udp) set -- "$1" --datagram -l "$address:$port" /bin/sh -c 'exec cat <&3' ;;
    perl-*) set -- perl -MSocket -e '
        my ($protocol, $address, $port) = @ARGV;
        $| = 1;
        socket(S, PF_INET, $protocol eq "tcp" ? SOCK_STREAM : SOCK_DGRAM, 0) or die "$!\n";
        setsockopt(S, SOL_SOCKET, SO_REUSEADDR, 1);
        bind(S, sockaddr_in($port, inet_aton($address))) or die "$!\n";
        if ($protocol eq "tcp") { listen(S, 1024); while (1) { accept(C, S) and close(C) } }
        print $data while defined recv(S, $data, 512, 0);' "$protocol" "$address" "$port" ;;
    *python*) set -- "$1" -B -c '
import os, socket, sys
tcp = sys.argv[1] == "tcp"
s = socket.socket(socket.AF_INET, socket.SOCK_STREAM if tcp else socket.SOCK_DGRAM)
s.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
s.bind((sys.argv[2], int(sys.argv[3])))
if tcp: s.listen(1024)
while True: s.accept()[0].close() if tcp else os.write(1, s.recv(512))' "$protocol" "$address" "$port" ;;
    *)
        # The netcats disagree on how a listener's address is given, and Ncat takes no -k for UDP.
        case $("$1" -h 2>&1)-$protocol in
        *Ncat*-udp) set -- "$1" -n -l --recv-only "$address" "$port" ;;
        *Ncat*) set -- "$1" -n -l -k --recv-only "$address" "$port" ;;
        *OpenBSD*) set -- "$1" -n -l -k -d "$address" "$port" ;;
        *) set -- "$1" -n -l -s "$address" -p "$port" ;;
        esac
        [ "$protocol" = tcp ] || { program=$1; shift; set -- "$program" -u "$@"; }
        ;;
    esac
    # The folder is the working directory, by which paths-close tells a listener from a process that took its id.
    cd "$folder" && ulimit -f 2048 && exec timeout -k 1 "$life" "$@" >>"$heard"
}

start() {
    if [ -z "$folder" ]; then
        folder=$(mktemp -d /run/provision-listen.XXXXXX) || exit 1
        echo "folder $folder"
        # shellcheck disable=SC2016 # the inner shell expands them
        (cd "$folder" && exec timeout $((life + 10)) sh -c 'sleep "$1"; rm -rf "$2"' - $((life + 2)) "$folder") \
            </dev/null >/dev/null 2>&1 &
        echo $! >>"$folder/pids"
    fi
    reason="it has none of systemd-socket-activate, perl, python and nc"
    for tool in systemd-socket-activate perl python3 python /usr/libexec/platform-python ncat nc; do
        command -v "$tool" >/dev/null || continue
        (become "$tool") </dev/null >/dev/null 2>"$folder/complaint" &
        pid=$!
        echo $pid >>"$folder/pids"
        tries=0
        while [ $((tries += 1)) -le 100 ] && [ -e "/proc/$pid/cwd" ]; do
            sleep 0.02
            inode=$(socket_inode "$protocol" "$address" "$port")
            [ -z "$inode" ] || { echo "$port listening $inode $tool"; return; }
        done
        kill $pid 2>/dev/null
        reason="$tool could not listen: $(tail -n 1 "$folder/complaint")"
    done
    echo "$port failed $reason"
}

starting() {
    # A kubelet that listens elsewhere is being given another port, which is tested before it moves.
    [ "$service" != kubelet ] || ! ss -lntp 2>/dev/null | grep -q '"kubelet"' || return 1
    if [ -d /run/systemd/system ]; then
        # Asking systemd is slow, and ours cannot be starting before its definition is written.
        [ -e "/etc/systemd/system/$service.service" ] || return 1
        standing=$(systemctl is-active "$service" 2>/dev/null)
    else
        standing=$(initctl status "$service" 2>/dev/null)
    fi
    case $standing in *start/* | activ*) return 0 ;; esac
    return 1
}

while [ $# -gt 0 ]; do
    protocol=$1 address=$2 port=$3 service=$4
    shift 4
    inode=$(socket_inode "$protocol" "$address" "$port")
    if [ -n "$inode" ]; then
        echo "$port held $inode"
    elif [ "$life" = 0 ]; then
        echo "$port idle nothing listens there, and the host is outside --limit"
    elif starting; then
        echo "$port idle $service is starting and may need the port at any moment"
    else
        start
    fi
done
