#!/bin/sh
# Runs the script $3, described as $2, if the host's lease has the token $1. Otherwise prints the token and exits 75.
# The marker comes before the look at the lease, and lease.sh does the two the other way round: so either this change
# does not begin, or the next holder waits for it.
lease_folder=/var/run
[ -d "$lease_folder" ] || lease_folder=/run
lease_marker=$lease_folder/provision.change.$$
trap 'rm -f -- "$lease_marker"' EXIT
# At the time limit the change ends, and this shell stays to pass on what it had said.
trap : TERM
umask 077

lease_mark() {
    read -r lease_process <"/proc/$$/stat"
    # shellcheck disable=SC2086 # the fields after the name
    set -- "$1" ${lease_process##*) }
    printf '%s %s\n' "${21}" "$1" >"$lease_marker"
}

lease_mark "$2" || exit 1
if ! { read -r lease_token <"$lease_folder/provision.lease"; } 2>/dev/null || [ "$lease_token" != "token $1" ]; then
    echo "$1"
    exit 75
fi

# Into nameless files: once the controller has gone, a line written to the connection would end the change half way.
exec 6>>"$lease_marker.out" 7>>"$lease_marker.err"
rm -f -- "$lease_marker.out" "$lease_marker.err"
(umask 022; eval "$3") >&6 2>&7 6>&- 7>&-
lease_status=$?
[ ! -s /proc/self/fd/6 ] || cat /proc/self/fd/6
[ ! -s /proc/self/fd/7 ] || cat /proc/self/fd/7 >&2
exit "$lease_status"
