#!/bin/sh
# The containers of Kubernetes and their shims. Those in containerd's other namespaces are someone else's.
owns service kubelet || exit 0
if listing; then
    pod_processes | while read -r pid; do echo "process $pid $(cat "/proc/$pid/comm" 2>/dev/null)"; done
    shims | sed 's/^\([0-9]*\).*/shim \1/'
    exit 0
fi

# Sends signal $1 to what the function $2 lists, and gives them $3 tenths of a second to end.
end_all() {
    "$2" | cut -d ' ' -f 1 | xargs -r sh -c 'kill "$@" 2>/dev/null || true' kill "-$1"
    patience=$3
    while [ -n "$("$2")" ]; do
        [ $((patience -= 2)) -gt 0 ] || return 1
        sleep 0.2
    done
}

# A database gets a moment to close the files of its volume.
end_all TERM pod_processes 50 || end_all KILL pod_processes 20 || end_all KILL pod_processes 200 || true
end_all KILL shims 50 || true
