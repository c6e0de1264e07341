#!/bin/sh
# Does $1 to a playbook's service $2. Once it has started and stays up, the stamp $3 records its files, $4 and on.
action=$1
service=$2
stamp=$RECORDS/stamps/$3
shift 3
changing
export LC_ALL=C

fail() {
    echo "$1" >&2
    if [ -d /run/systemd/system ]; then
        journalctl --sync
        journalctl --unit "$service" --boot --lines 15 --output cat --no-pager --quiet >&2
    else
        tail -n 15 "/var/log/upstart/$service.log" >&2
    fi
    exit 1
}

# Its process, or nothing if it is down. A one-shot that ended well counts as up.
process() {
    if [ -d /run/systemd/system ]; then
        ! systemctl show -p Result -p ActiveState -- "$service" | grep -qvE '^(Result=success|ActiveState=(in)?active)$' &&
            systemctl show -p MainPID -- "$service" && echo up
    else
        initctl status "$service" | grep ' start/running'
    fi
}

remember_service stepped "$service"
[ "$action" != restart ] || own restarted "$service"

override=/etc/init/$service.override
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload
    case $action in start | restart) systemctl reset-failed -- "$service" 2>/dev/null ;; esac
    answer=$(systemctl "$action" -- "$service" 2>&1) || fail "$answer"
else
    case $action in
    enable)
        [ ! -f "$override" ] || sed -i '/^[[:space:]]*manual/d' "$override"
        ! grep -qs '^[[:space:]]*manual' "/etc/init/$service.conf" || fail "/etc/init/$service.conf itself says manual"
        ;;
    disable) printf '\nmanual\n' >>"$override" || exit 1 ;;
    # `initctl restart` would keep the old definition.
    *) upstart_stop "$service" || fail "it does not stop" ;;
    esac
    initctl reload-configuration
    case $action in start | restart) answer=$(initctl start "$service" 2>&1) || fail "$answer" ;; esac
fi
case $action in start | restart) ;; *) exit 0 ;; esac

# Init calls a daemon started as soon as it has forked, before it has read its configuration.
first=$(process) || fail "it ended as soon as it had started"
for _ in 1 2 3 4 5; do
    sleep 0.2
    [ "$(process)" = "$first" ] || fail "it ended as soon as it had started"
done
[ $# -gt 0 ] || exit 0
set -e
mkdir -p "$RECORDS/stamps"
input_digests "$@" >"$stamp.new"
mv -f "$stamp.new" "$stamp"
