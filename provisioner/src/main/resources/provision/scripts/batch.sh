#!/bin/sh
# Runs probes one after another, each with its own status and output. $1: a marker, $2: the library, $3: the seconds
# that each may take. Then the probes.
#
# Starting `timeout` and a shell costs more than most probes do, so one of each serves all the probes that begin within
# its first second. It writes "<" to descriptor 4 before a probe and ">" after it, which tells this shell where to go on.
marker=$1
library=$2
limit=$3
shift 3
# shellcheck disable=SC2016 # the inner shell expands them
several='
batch_marker=$1
shift
batch_late=
trap batch_late=124 TERM
batch_clock() { read -r batch_now _ </proc/uptime && batch_now=$((${batch_now%.*} * 100 + 1${batch_now#*.})); }
batch_clock 2>/dev/null
batch_until=$((${batch_now:-0} + 100))
for batch_probe; do
    printf "<" >&4
    { batch_complaint=$(exec 2>&1 >&3 3>&- 4>&- </dev/null; eval "$batch_probe"); batch_status=$?; } 3>&1
    printf "\n%s\n%s\n%s\n%s\n" "$batch_marker" "${batch_late:-$batch_status}" "$batch_complaint" "$batch_marker"
    printf ">" >&4
    [ -z "$batch_late" ] && batch_clock 2>/dev/null && [ "$batch_now" -lt "$batch_until" ] || break
done
exit 0'
grace=1
while [ $# -gt 0 ]; do
    { steps=$(timeout ${grace:+-k "$grace"} $((limit + 1)) sh -c "$library$several" probe "$marker" "$@" 4>&1 >&3 3>&-); status=$?; } 3>&1
    # The timeout of CentOS 6 has no -k.
    if [ -z "$steps" ] && [ -n "$grace" ]; then
        grace=
        continue
    fi
    case $steps in *'>') ;; *) printf '\n%s\n%s\n\n%s\n' "$marker" "$((status ? status : 1))" "$marker" ;; esac
    shift $((${#steps} ? (${#steps} + 1) / 2 : 1))
done
