# Runs the script $3, described as $2, if the host's lease has the token $1. Otherwise prints the token and exits 75.
# The marker comes before the look at the lease, and lease.sh does the two the other way round: so either this change
# does not begin, or the next holder waits for it.
lease_folder=/var/run
[ -d "$lease_folder" ] || lease_folder=/run
lease_marker=$lease_folder/provision.change.$$
(
    umask 077
    read -r process <"/proc/$$/stat"
    # shellcheck disable=SC2086 # the fields after the name
    set -- "$2" ${process##*) }
    printf '%s %s\n' "${21}" "$1" >"$lease_marker"
) || {
    rm -f -- "$lease_marker"
    exit 1
}
if { read -r lease_token <"$lease_folder/provision.lease"; } 2>/dev/null && [ "$lease_token" = "token $1" ]; then
    (eval "$3")
    lease_status=$?
else
    echo "$1"
    lease_status=75
fi
rm -f -- "$lease_marker"
exit "$lease_status"
