#!/bin/sh
set -e
changing
for job; do
    upstart_stop "$job"
    rm -f "$RECORDS/stamps/$job" "/etc/init/$job.conf" "/var/run/provision/$job".* "/var/log/provision/$job".log*
    [ ! -L "/var/log/upstart/$job.log" ] || rm "/var/log/upstart/$job.log"
done
rmdir /var/log/provision 2>/dev/null || true
initctl reload-configuration
