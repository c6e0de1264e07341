#!/bin/sh
# At boot, lets the SysV scripts finish and the jobs named start first. One that is absent or stuck holds nothing up.
if [ -n "${UPSTART_EVENTS:-}" ] && [ ! -e "/var/run/provision/$UPSTART_JOB.ends" ]; then
    patience=60
    for job in rc "$@"; do
        while [ $patience -gt 0 ]; do
            case $job:$(LC_ALL=C initctl status "$job" 2>/dev/null) in
                rc:*" start/"*) ;;
                *" start/running"*) break ;;
                *" start/"*) ;;
                *) break ;;
            esac
            patience=$((patience - 1))
            sleep 1
        done
    done
fi
